package app

import (
	"belay/backend/message"
	"belay/backend/platform/sensitive"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/protect/agentsetup"
)

// Safeguards sets up what protects the user's work when the window is not looking.
type Safeguards struct{ window *window }

func (s *Safeguards) service() protect.Service { return protect.Service{Home: s.window.home} }

// Service says whether Belay starts at each login.
func (s *Safeguards) Service() (protect.ServiceStatus, error) { return s.service().Status() }

// SetService installs or removes it. It takes over when the window is closed.
func (s *Safeguards) SetService(on bool) error {
	if on {
		return s.service().Install()
	}
	return s.service().Remove()
}

// Agents says which are set up.
func (*Safeguards) Agents() ([]agentsetup.Status, error) {
	program, err := agentsetup.ThisProgram()
	if err != nil {
		return nil, err
	}
	return agentsetup.Statuses(program), nil
}

// PreviewSetup returns the exact changes to an agent's files.
func (*Safeguards) PreviewSetup(request agentsetup.Request) ([]agentsetup.Change, error) {
	program, err := agentsetup.ThisProgram()
	if err != nil {
		return nil, err
	}
	return agentsetup.Plan(request, program)
}

// SetUp makes the changes that were shown, and says what the user must do next.
func (*Safeguards) SetUp(request agentsetup.Request, shown []agentsetup.Change) (message.Message, error) {
	program, err := agentsetup.ThisProgram()
	if err != nil {
		return message.Message{}, err
	}
	return request.NextStep(), agentsetup.Apply(request, program, shown)
}

// SetPrompts says whether points keep what an agent was asked.
func (s *Safeguards) SetPrompts(on bool) error {
	_, err := s.window.home.Settings().Update(func(loaded *settings.Settings) { loaded.Recovery.Prompts = on })
	return err
}

// SetIgnoredPatterns takes one pattern to a line.
func (s *Safeguards) SetIgnoredPatterns(include, exclude string) error {
	included, err := sensitive.ParsePatterns(include)
	if err != nil {
		return err
	}
	excluded, err := sensitive.ParsePatterns(exclude)
	if err != nil {
		return err
	}
	_, err = s.window.home.Settings().Update(func(loaded *settings.Settings) {
		loaded.Recovery.Include = included
		loaded.Recovery.Exclude = excluded
	})
	return err
}
