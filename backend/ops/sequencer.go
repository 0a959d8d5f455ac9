package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
)

// ErrJoinsEmptied refuses a list in which git would fold a fixup into the wrong commit.
const ErrJoinsEmptied fault.Code = "joins_emptied"

const (
	notePausesAfter      message.Key = "note.pauses_after"
	notePausesEmptied    message.Key = "note.pauses_emptied"
	notePausesCancelsOut message.Key = "note.pauses_cancels_out"
)

// sequencer predicts what git does with a todo list.
type sequencer struct {
	*replay
	whenEmptied git.WhenEmptied
	// fastForwards is set for a rebase, which keeps a commit that is in its place already.
	fastForwards bool
	// known spares reading again the commits that the caller has.
	known map[git.Revision]git.Commit

	// leftOut are the commits that git drops as emptied, before it first stops.
	leftOut []git.Commit
	// isLastLeftOut is set while a fixup would join the commit below one of them.
	isLastLeftOut bool
}

func (r *replay) rebasing(whenEmptied git.WhenEmptied, known ...git.Commit) *sequencer {
	s := &sequencer{replay: r, whenEmptied: whenEmptied, fastForwards: true, known: map[git.Revision]git.Commit{}}
	for _, commit := range known {
		s.known[git.Revision(commit.ID)] = commit
	}
	return s
}

func (s *sequencer) follow(ctx context.Context, todo git.Todo) error {
	for _, instruction := range todo {
		if err := s.apply(ctx, instruction); err != nil {
			return err
		}
		if instruction.Verb.Pauses() {
			s.pause(notePausesAfter, git.Commit{Subject: subjectOf(s.last.message)})
		}
	}
	return nil
}

func (s *sequencer) apply(ctx context.Context, instruction git.Instruction) (err error) {
	verb := instruction.Verb
	if !verb.StartsCommit() && !verb.Joins() {
		return nil
	}
	commit, isKnown := s.known[instruction.Commit]
	if !isKnown {
		if commit, err = s.site.scratch.Commit(ctx, instruction.Commit); err != nil {
			return err
		}
	}
	if verb.Joins() {
		return s.fixup(ctx, commit, instruction.TakesMessage)
	}
	return s.pick(ctx, commit, verb == git.VerbRevert)
}

func (s *sequencer) pick(ctx context.Context, commit git.Commit, revert bool) error {
	s.isLastLeftOut = false
	if s.fastForwards && commit.FirstParent() == s.tip {
		s.fates[commit.ID] = ""
		return s.goTo(ctx, commit)
	}
	change, err := s.changeOf(ctx, commit, commit.FirstParent(), revert)
	switch {
	case err != nil:
		return err
	case !change.isEmptied, s.whenEmptied == git.KeepEmptied:
		return s.commit(ctx, change.Merged, s.copyOf(commit, revert), commit)
	case s.whenEmptied == git.StopEmptied:
		s.pause(notePausesEmptied, commit)
	case s.halt == nil:
		s.leftOut = append(s.leftOut, commit)
		s.isLastLeftOut = true
	}
	return nil
}

func (s *sequencer) fixup(ctx context.Context, commit git.Commit, takesMessage bool) error {
	if s.isLastLeftOut {
		return ErrJoinsEmptied.With("subject", commit.Subject, "other", s.leftOut[len(s.leftOut)-1].Subject)
	}
	change, err := s.changeOf(ctx, commit, commit.FirstParent(), false)
	if err != nil {
		return err
	}
	amended := s.last
	if takesMessage {
		amended.message = amendSubject.ReplaceAllString(commit.Message(), "")
	}
	cancelsOut, err := s.wouldEmpty(ctx, change.Tree)
	if err != nil {
		return err
	}
	if cancelsOut && len(change.Conflicts) == 0 {
		s.pause(notePausesCancelsOut, commit)
	}
	fate := s.fates[s.tip]
	if err := s.commit(ctx, change.Merged, amended, commit); err != nil {
		return err
	}
	if s.halt != nil && s.halt.at == commit.ID {
		s.halt.isFixup = true
	}
	if fate != "" {
		s.fates[s.tip] = fate
	}
	return nil
}

// wouldEmpty reports whether amending the tip to have this tree undoes all that it changed.
func (r *replay) wouldEmpty(ctx context.Context, tree git.Hash) (bool, error) {
	below, err := r.treeOf(ctx, git.Commit{Parents: r.last.parents}.FirstParent())
	return tree == below && tree != r.tree, err
}
