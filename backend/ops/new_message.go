package ops

import (
	"context"
	"errors"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
)

// handingOverMessage follows a run of git's list. If git stops before it has made a
// commit that is to get a new message, the message moves from the list to that commit.
// So it goes with the commit, even if the user skips that in a terminal. Left in the
// list, it would be given to the commit below.
func (s *Site) handingOverMessage(run step) step {
	return func(ctx context.Context, w *write.Writer) error {
		err := run(ctx, w)
		if !errors.Is(err, git.ErrFailed) {
			return err
		}
		return errors.Join(err, s.handOverMessage(context.WithoutCancel(ctx), w))
	}
}

func (s *Site) handOverMessage(ctx context.Context, w *write.Writer) error {
	stop, err := s.Repo.Stop(ctx)
	if err != nil || !stop.HasTodo || stop.IsPaused || !stop.Current.Verb.StartsCommit() {
		return err
	}
	head, err := s.Repo.Head(ctx)
	if err != nil || head.Commit == stop.Placeholder { // nothing lies below the root
		return err
	}
	end := slices.IndexFunc(stop.Remaining, func(in git.Instruction) bool {
		return in.IsNewMessage() || !in.Verb.Joins() && in.Verb != git.VerbDrop
	})
	if end < 0 || !stop.Remaining[end].IsNewMessage() {
		return nil
	}
	carrier, err := s.Repo.Commit(ctx, stop.Remaining[end].Commit)
	if err != nil || !carrier.IsStandIn() { // the user's own may bring changes too
		return err
	}
	text, err := s.Repo.MessageToCommit(ctx, carrier.ID)
	if err != nil {
		return err
	}
	if err := w.SetMessage(git.Rebasing, amendSubject.ReplaceAllString(text, "")); err != nil {
		return err
	}
	return w.SetTodo(slices.Delete(stop.Remaining, end, end+1))
}
