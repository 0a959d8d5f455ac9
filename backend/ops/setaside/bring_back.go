package setaside

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

// ErrStillSetAside means that the work stays away, since it would overwrite a file.
const ErrStillSetAside fault.Code = "still_set_aside"

// BringBackAll goes on until nothing is set aside, or there is a stop. It reads the
// state afresh for each piece of work.
func BringBackAll(ctx context.Context, w *write.Writer, earlier *state.State) error {
	for {
		s, err := earlier.Reread(ctx)
		if err != nil {
			return err
		}
		if len(s.Pending.SetAside) == 0 || s.CheckIdle() != nil {
			return nil
		}
		application, err := Plan(ctx, s, s.Pending.SetAside[0].Bundle)
		if err != nil {
			return err
		}
		if len(application.Overwrites) > 0 {
			return ErrStillSetAside.With("path", application.Overwrites[0])
		}
		if err := application.BringBack(ctx, w); err != nil {
			return err
		}
	}
}

// PredictReturn changes the next state as [BringBackAll] would change the worktree.
func PredictReturn(ctx context.Context, next state.Next, waiting []recovery.SetAside) error {
	for _, work := range waiting {
		application, err := Plan(ctx, next.State, work.Bundle)
		if err != nil {
			return err
		}
		if err := application.keepFlags(ctx, work); err != nil {
			return err
		}
		application.Predict(next)
	}
	next.Pending.SetAside = nil
	return nil
}

// BringBack applies the first work that is set aside, which it must have been planned
// for. What the merge left as it was comes back byte for byte, with its permissions.
// The record goes last, so a crash on the way loses nothing.
func (a *Application) BringBack(ctx context.Context, w *write.Writer) error {
	s := a.state
	pending := s.Pending
	work := pending.SetAside[0]
	merged, err := s.Scratch.ChangedEntries(ctx, work.Bundle.Work, a.Work.Tree)
	if err != nil {
		return err
	}
	if err := a.keepFlags(ctx, work); err != nil {
		return err
	}
	unmerged := pathlist.Without(work.Index.Paths(), pathlist.Union(merged.Paths(), a.Work.Conflicts.Paths()))
	exact := pathlist.Where(unmerged, work.HasFile)

	if pending.Conflict, err = a.write(ctx, w, exact); err != nil {
		return err
	}
	if err := s.Points.Pending.PutBack(ctx, work, exact); err != nil {
		return err
	}
	pending.SetAside = pending.SetAside[1:]
	return s.Points.Pending.Write(pending)
}

// keepFlags gives the index entries back what a tree cannot hold, such as an intent to add.
func (a *Application) keepFlags(ctx context.Context, work recovery.SetAside) error {
	merged, err := a.state.Scratch.ChangedEntries(ctx, work.Bundle.Staged, a.Staged.Tree)
	if err != nil {
		return err
	}
	for path, saved := range work.Index {
		object, isMerged := merged[path]
		switch {
		case a.Staged.Conflicts[path] != nil:
		case !isMerged:
			a.index[path] = saved
		case work.Index.IsHidden(path) && object.IsFile():
			entry := git.IndexEntry{Object: object, AssumeUnchanged: saved[0].AssumeUnchanged, SkipWorktree: saved[0].SkipWorktree}
			a.index[path] = []git.IndexEntry{entry}
		}
	}
	return nil
}
