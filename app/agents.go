package app

import (
	"context"
	"runtime"
	"sync/atomic"

	"belay/backend/agent/mcp"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/platform/desktop"
	"belay/backend/platform/sensitive"
	"belay/backend/platform/settings"
	"belay/backend/platform/socket"
	"belay/backend/workspace"
	"belay/backend/workspace/governed"
)

// ErrSecondWindow means that another window has the socket, until it quits.
const ErrSecondWindow fault.Code = "second_window"

// Agents lets outside agents and programs in, and shows who is there.
type Agents struct {
	window   *window
	listener *mcp.Listener
	// problem is why the socket is not open, if it is not.
	problem atomic.Pointer[fault.Error]
}

// AgentStatus is how things stand for outside agents.
type AgentStatus struct {
	Enabled bool         `json:"enabled"`
	Problem *fault.Error `json:"problem,omitempty"`
	Clients []mcp.Client `json:"clients"`
}

func newAgents(w *window, version string) *Agents {
	a := &Agents{window: w}
	a.listener = &mcp.Listener{
		Directory: &w.directory,
		Version:   version,
		Rules:     a.rules,
		OnChange:  a.announce,
	}
	a.problem.Store(ErrSecondWindow.With())
	return a
}

func (a *Agents) announce() { a.window.emit(eventAgents) }

func (a *Agents) rules() (tools.Rules, error) {
	loaded, err := a.window.home.Settings().Load()
	if err == nil && !loaded.MCP.Enabled {
		return tools.Rules{}, mcp.ErrOff
	}
	return workspace.AgentRules(loaded, err)
}

// serve keeps the socket open until ctx is done, whether or not MCP is on.
func (a *Agents) serve(ctx context.Context) {
	report := func(err error) {
		a.problem.Store(fault.From(err))
		a.announce()
	}
	dir, err := settings.SocketDir()
	if err != nil {
		report(err)
		return
	}
	services := map[string]socket.Service{
		mcp.ServiceName:      a.listener,
		governed.ServiceName: governed.Service(a.window.tabs.at),
		handoverService:      handover{a.window},
	}
	report(socket.Serve(ctx, dir, services, func() { report(nil) }))
}

// Status reads the setting afresh.
func (a *Agents) Status() AgentStatus {
	return AgentStatus{
		Enabled: a.listener.Admit() == nil,
		Problem: a.problem.Load(),
		Clients: a.listener.Clients(),
	}
}

// SetEnabled switches MCP on, or off and drops every client.
func (a *Agents) SetEnabled(on bool) error {
	_, err := a.window.home.Settings().Update(func(s *settings.Settings) { s.MCP.Enabled = on })
	a.listener.Recheck()
	a.announce()
	return err
}

// SetSecretPatterns takes one pattern to a line.
func (a *Agents) SetSecretPatterns(text string) error {
	patterns, err := sensitive.ParsePatterns(text)
	if err != nil {
		return err
	}
	_, err = a.window.home.Settings().Update(func(s *settings.Settings) { s.SecretPatterns = patterns })
	return err
}

// Recipes is the configuration that makes each known client start the bridge.
func (*Agents) Recipes() ([]mcp.Recipe, error) {
	program, err := desktop.OwnProgram(desktop.CommandLine)
	if err != nil {
		return nil, err
	}
	env := map[string]string{}
	if home := settings.ChosenHome(); home != "" {
		env["BELAY_HOME"] = home
	}
	return mcp.Recipes(program, env, runtime.GOOS), nil
}
