package app

import (
	"context"

	"belay/backend/recovery"
	"belay/backend/watch"
	"belay/backend/workspace"
)

// Timeline lists recovery points and the commands that were run.
type Timeline struct{ desk *desk }

// Points is this worktree's recovery points.
type Points struct {
	Moments []recovery.Moment `json:"moments"`
	// Bytes is the space that the whole repository's points take.
	Bytes int64 `json:"bytes"`
}

// List has the newest first.
func (t *Timeline) List(call Call) (Points, error) {
	return within(t.desk, call, func(ctx context.Context, s *session) (points Points, err error) {
		if points.Moments, err = s.Points.Timeline(); err != nil {
			return points, err
		}
		points.Bytes, err = s.Points.Size(ctx)
		return points, err
	})
}

// Save saves a point, and returns its id.
func (t *Timeline) Save(call Call, label string) (string, error) {
	return within(t.desk, call, func(ctx context.Context, s *session) (string, error) {
		defer t.desk.announce(s, watch.Change{Refs: true})
		point, err := s.Points.Save(ctx, label)
		return string(point.ID), err
	})
}

// Pin keeps a point from expiring, or lets it expire again.
func (t *Timeline) Pin(call Call, id string, pinned bool) error {
	return doWithin(t.desk, call, func(ctx context.Context, s *session) error {
		defer t.desk.announce(s, watch.Change{Refs: true})
		return s.Points.Pin(ctx, recovery.ID(id), pinned)
	})
}

// Dismiss stops telling of an interruption.
func (t *Timeline) Dismiss(call Call, id string) error {
	return doWithin(t.desk, call, func(ctx context.Context, s *session) error {
		defer t.desk.announce(s, watch.Change{Refs: true})
		return s.Points.Dismiss(ctx, recovery.ID(id))
	})
}

// GitLog lists the commands that wrote since the repository was opened.
func (t *Timeline) GitLog(call Call) ([]workspace.Command, error) {
	return within(t.desk, call, func(_ context.Context, s *session) ([]workspace.Command, error) { return s.Log.Commands(), nil })
}
