package predict

import (
	"context"
	"regexp"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
)

// ErrJoinsEmptied refuses a list in which git would fold a fixup into the wrong commit.
const ErrJoinsEmptied fault.Code = "joins_emptied"

// PausesCancelsOut is the pause at a fixup that undoes all of its commit.
const PausesCancelsOut message.Key = "note.pauses_cancels_out"

const (
	pausesAfter   message.Key = "note.pauses_after"
	pausesEmptied message.Key = "note.pauses_emptied"
)

// Sequencer predicts what git does with a todo list.
type Sequencer struct {
	Replay      *Replay
	WhenEmptied git.WhenEmptied
	// FastForwards is set for a rebase, which keeps a commit that is in its place already.
	FastForwards bool
	// LeftOut are the commits that git drops as emptied, before it first stops.
	LeftOut []git.Commit

	// isLastLeftOut is set while a fixup would join the commit below one of them.
	isLastLeftOut bool
}

// Follow replays a list. known spares reading again the commits that the caller has.
func (s *Sequencer) Follow(ctx context.Context, todo git.Todo, known ...git.Commit) error {
	commits := map[git.Revision]git.Commit{}
	for _, commit := range known {
		commits[git.Revision(commit.ID)] = commit
	}
	for _, instruction := range todo {
		if err := s.apply(ctx, instruction, commits[instruction.Commit]); err != nil {
			return err
		}
		if instruction.Verb.Pauses() {
			s.Replay.pause(pausesAfter, git.Commit{Subject: SubjectOf(s.Replay.Last.Message)})
		}
	}
	return nil
}

// apply reads the instruction's commit if it is given none.
func (s *Sequencer) apply(ctx context.Context, instruction git.Instruction, commit git.Commit) (err error) {
	verb := instruction.Verb
	if !verb.StartsCommit() && !verb.Joins() {
		return nil
	}
	if commit.ID == "" {
		if commit, err = s.Replay.objects.Commit(ctx, instruction.Commit); err != nil {
			return err
		}
	}
	if verb.Joins() {
		return s.fixup(ctx, commit, instruction.TakesMessage)
	}
	return s.pick(ctx, commit, verb == git.VerbRevert)
}

func (s *Sequencer) pick(ctx context.Context, commit git.Commit, revert bool) error {
	r := s.Replay
	s.isLastLeftOut = false
	if s.FastForwards && commit.FirstParent() == r.Tip {
		r.Fates[commit.ID] = ""
		return r.CheckOut(ctx, commit)
	}
	change, err := r.ChangeOf(ctx, commit, commit.FirstParent(), revert)
	switch {
	case err != nil:
		return err
	case !change.isEmptied, s.WhenEmptied == git.KeepEmptied:
		return r.Commit(ctx, change.Merged, r.CopyOf(commit, revert), commit)
	case s.WhenEmptied == git.StopEmptied:
		r.pause(pausesEmptied, commit)
	case r.Stop == nil:
		s.LeftOut = append(s.LeftOut, commit)
		s.isLastLeftOut = true
	}
	return nil
}

func (s *Sequencer) fixup(ctx context.Context, commit git.Commit, takesMessage bool) error {
	r := s.Replay
	if s.isLastLeftOut {
		return ErrJoinsEmptied.With("subject", commit.Subject, "other", s.LeftOut[len(s.LeftOut)-1].Subject)
	}
	change, err := r.ChangeOf(ctx, commit, commit.FirstParent(), false)
	if err != nil {
		return err
	}
	amended := r.Last
	if takesMessage {
		amended.Message = WithoutAmendSubject(commit.Message())
	}
	cancelsOut, err := r.WouldEmpty(ctx, change.Tree)
	if err != nil {
		return err
	}
	if cancelsOut && len(change.Conflicts) == 0 {
		r.pause(PausesCancelsOut, commit)
	}
	fate := r.Fates[r.Tip]
	if err := r.Commit(ctx, change.Merged, amended, commit); err != nil {
		return err
	}
	if r.Stop != nil && r.Stop.At == commit.ID {
		r.Stop.isFixup = true
	}
	if fate != "" {
		r.Fates[r.Tip] = fate
	}
	return nil
}

var amendSubject = regexp.MustCompile(`\Aamend!.*\n*`)

// WithoutAmendSubject returns the message that `fixup -C` takes from a commit. A subject
// that starts with "amend!" only tells --autosquash where the commit belongs.
func WithoutAmendSubject(message string) string { return amendSubject.ReplaceAllString(message, "") }
