package app

import (
	"context"
	"errors"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/watch"
	"belay/backend/protect"
	"belay/backend/recovery"
	"belay/backend/view/diff"
	"belay/backend/workspace"
)

// Timeline lists recovery points and the commands that were run.
type Timeline struct{ window *window }

// Points is the recovery points of every worktree.
type Points struct {
	// Moments leaves out the older ones that the frontend has, if none of those has changed.
	Moments []recovery.Moment `json:"moments"`
	// Edition is that of them all.
	Edition Edition `json:"edition"`
	// Folders has those of the worktrees that still exist, by the name that a moment gives.
	Folders map[string]git.Path `json:"folders"`
	// Bytes is the space that they take.
	Bytes int64 `json:"bytes"`
}

// List has the newest first.
func (t *Timeline) List(call Call, known Edition) (Points, error) {
	return within(t.window, call, func(ctx context.Context, s *session) (points Points, err error) {
		moments, err := s.Points.Timeline.ListAll()
		if err != nil {
			return points, err
		}
		if points.Moments, points.Edition, err = newerThan(known, moments); err != nil {
			return points, err
		}
		if points.Folders, err = foldersOf(ctx, s.Repo); err != nil {
			return points, err
		}
		points.Bytes, err = s.Points.Upkeep.Size(ctx)
		return points, err
	})
}

func foldersOf(ctx context.Context, repo *git.Repository) (map[string]git.Path, error) {
	listed, err := repo.Worktrees(ctx)
	folders := map[string]git.Path{}
	for _, w := range listed {
		if !w.Missing {
			folders[w.ID()] = w.Path
		}
	}
	return folders, err
}

// Happened lists the files that the points of one row have changed.
func (t *Timeline) Happened(call Call, ids []recovery.ID) ([]git.FileChange, error) {
	return within(t.window, call, func(ctx context.Context, s *session) ([]git.FileChange, error) {
		happening, err := s.Points.Timeline.Happened(ctx, ids)
		if err != nil {
			return nil, err
		}
		return happening.Files(ctx)
	})
}

// Diff compares one of those files before and after.
func (t *Timeline) Diff(call Call, ids []recovery.ID, file git.Change) (diff.File, error) {
	return within(t.window, call, func(ctx context.Context, s *session) (diff.File, error) {
		happening, err := s.Points.Timeline.Happened(ctx, ids)
		if err != nil {
			return diff.File{}, err
		}
		return parsePatch(happening.Patch(ctx, file))
	})
}

// Find lists the points that edited a file which they do not name, and whose path has some text.
func (t *Timeline) Find(call Call, text string) ([]recovery.ID, error) {
	return within(t.window, call, func(ctx context.Context, s *session) ([]recovery.ID, error) {
		return s.Points.Timeline.Find(ctx, text)
	})
}

// Damage is nil unless the repository is damaged in a way that [Timeline.Mend] is for.
func (t *Timeline) Damage(call Call) (*fault.Error, error) {
	return within(t.window, call, func(ctx context.Context, s *session) (*fault.Error, error) {
		err := s.Pipeline.Diagnose(ctx)
		if errors.Is(err, recovery.ErrDamaged) {
			return fault.From(err), nil
		}
		return nil, err
	})
}

// Mend gives the repository back what it has lost of itself.
func (t *Timeline) Mend(call Call) error {
	return doWithin(t.window, call, func(ctx context.Context, s *session) error {
		defer t.window.announce(s, watch.Change{Own: true, Refs: true})
		return s.Pipeline.Mend(ctx)
	})
}

// Protection is what the status bar and the notice of a loss show.
type Protection struct {
	Status protect.Status    `json:"status"`
	Points recovery.Coverage `json:"points"`
	// Folders has those of the worktrees that still exist, by the name that a loss gives.
	Folders map[string]git.Path `json:"folders"`
}

// Protection is how things stand now.
func (t *Timeline) Protection(call Call) (Protection, error) {
	return within(t.window, call, func(ctx context.Context, s *session) (state Protection, err error) {
		state = Protection{Status: s.saver.Status(), Points: s.Points.Timeline.Coverage()}
		if len(state.Points.Losses) > 0 {
			state.Folders, err = foldersOf(ctx, s.Repo)
		}
		return state, err
	})
}

// Delete removes points for good.
func (t *Timeline) Delete(call Call, ids []recovery.ID) error {
	return doWithin(t.window, call, func(ctx context.Context, s *session) error {
		defer t.window.announce(s, watch.Change{Refs: true})
		return s.Pipeline.DeletePoints(ctx, ids)
	})
}

// Purge takes a path out of every point for good.
func (t *Timeline) Purge(call Call, path git.Path) (int, error) {
	return within(t.window, call, func(ctx context.Context, s *session) (int, error) {
		defer t.window.announce(s, watch.Change{Refs: true})
		count, err := s.Pipeline.Purge(ctx, path)
		if trimmed := git.Path(strings.TrimSpace(string(path))); errors.Is(err, recovery.ErrInNoPoint) && trimmed != path {
			return s.Pipeline.Purge(ctx, trimmed) // it was pasted with space around it
		}
		return count, err
	})
}

// Save saves a point, and returns its id.
func (t *Timeline) Save(call Call, label string) (string, error) {
	return within(t.window, call, func(ctx context.Context, s *session) (string, error) {
		defer t.window.announce(s, watch.Change{Refs: true})
		point, err := s.Points.Save(ctx, label)
		return string(point.ID), err
	})
}

// Pin keeps a point from expiring, or lets it expire again.
func (t *Timeline) Pin(call Call, id string, pinned bool) error {
	return doWithin(t.window, call, func(ctx context.Context, s *session) error {
		defer t.window.announce(s, watch.Change{Refs: true})
		return s.Points.Pin(ctx, recovery.ID(id), pinned)
	})
}

// Dismiss stops telling of an interruption or a loss.
func (t *Timeline) Dismiss(call Call, id string) error {
	return doWithin(t.window, call, func(ctx context.Context, s *session) error {
		defer t.window.announce(s, watch.Change{Refs: true})
		return s.Points.Dismiss(ctx, recovery.ID(id))
	})
}

// GitLog lists the commands that wrote, from after the one with that number.
func (t *Timeline) GitLog(call Call, after int) ([]workspace.Command, error) {
	return within(t.window, call, func(_ context.Context, s *session) ([]workspace.Command, error) {
		return s.Log.After(after), nil
	})
}
