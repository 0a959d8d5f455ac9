package workspace

import (
	"context"
	"errors"

	"belay/backend/git"
)

// Landed has a key for each file that set-aside work or a stash put in conflict,
// resolved or not. It is nil unless that is the present stop.
func (w *Workspace) Landed(ctx context.Context) (git.Index, error) {
	pending, err := w.Points.Pending.Read()
	if err != nil || pending.Conflict == nil {
		return nil, err
	}
	head, headErr := w.Repo.Head(ctx)
	stop, stopErr := w.Repo.Stop(ctx)
	conflicts, err := w.Repo.Conflicts(ctx)
	if err := errors.Join(headErr, stopErr, err); err != nil {
		return nil, err
	}
	if landing := pending.ConflictAt(head.Commit, stop, conflicts.Paths()); landing != nil {
		return landing.Index, nil
	}
	return nil, nil
}
