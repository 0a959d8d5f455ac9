package history

import (
	"context"
	"errors"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/ops/predict"
)

// handingOverMessage follows a run of git's list. If git stops before it has made a
// commit that is to get a new message, the message moves from the list to that commit.
// So it goes with the commit, even if the user skips that in a terminal. Left in the
// list, it would be given to the commit below.
func handingOverMessage(repo *git.Repository, run ops.Run) ops.Run {
	return func(ctx context.Context, w *write.Writer) error {
		err := run(ctx, w)
		if !errors.Is(err, git.ErrFailed) {
			return err
		}
		return errors.Join(err, handOverMessage(context.WithoutCancel(ctx), repo, w))
	}
}

func handOverMessage(ctx context.Context, repo *git.Repository, w *write.Writer) error {
	stop, err := repo.Stop(ctx)
	if err != nil || !stop.HasTodo || stop.IsPaused || !stop.Current.Verb.StartsCommit() {
		return err
	}
	head, err := repo.Head(ctx)
	if err != nil || head.Commit == stop.Placeholder { // nothing lies below the root
		return err
	}
	end := slices.IndexFunc(stop.Remaining, func(in git.Instruction) bool {
		return in.IsNewMessage() || !in.Verb.Joins() && in.Verb != git.VerbDrop
	})
	if end < 0 || !stop.Remaining[end].IsNewMessage() {
		return nil
	}
	holder, err := repo.Commit(ctx, stop.Remaining[end].Commit)
	if err != nil || !holder.IsStandIn() { // the user's own may bring changes too
		return err
	}
	text, err := repo.MessageToCommit(ctx, holder.ID)
	if err != nil {
		return err
	}
	if err := w.SetMessage(git.Rebasing, predict.WithoutAmendSubject(text)); err != nil {
		return err
	}
	return w.SetTodo(slices.Delete(stop.Remaining, end, end+1))
}
