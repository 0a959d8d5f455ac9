package recovery

import (
	"context"
	"errors"
	"time"

	"belay/backend/fault"
	"belay/backend/recovery/internal/snapshot"
)

// Save records the worktree as it is now. If nothing has changed since its
// newest point it returns that one, which takes the label if it has none.
func (s *Store) Save(ctx context.Context, label string) (Point, error) {
	return s.capturePoint(ctx, Scope{}, func(point Point) (Point, error) {
		newest := s.points.newestFor(point.Worktree)
		if snapshot.AreSame(ctx, s.st, newest.own.Snapshot, point.Snapshot) {
			return s.reuse(newest.own, label)
		}
		point.Label = label
		return s.addAfterLosses(ctx, point, newest)
	})
}

// SaveAutomatically is [Store.Save] for a point that nobody asked for by name. It
// adds none for a change to the refs that another worktree's point already has.
func (s *Store) SaveAutomatically(ctx context.Context) (Point, error) {
	return s.capturePoint(ctx, Scope{}, func(point Point) (Point, error) {
		newest := s.points.newestFor(point.Worktree)
		areRefsSaved := newest.ofAny.Snapshot.Shared == point.Snapshot.Shared
		if areRefsSaved && snapshot.AreSameInWorktree(ctx, s.st, newest.own.Snapshot, point.Snapshot) {
			return newest.own, nil
		}
		point.Automatic = true
		return s.addAfterLosses(ctx, point, newest)
	})
}

// NoticeVanished records the loss of a linked worktree whose folder has gone, unless
// Belay removed it or it held no uncommitted work.
func (s *Store) NoticeVanished(ctx context.Context, worktree string) error {
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return s.losses.recordVanished(ctx, worktree)
}

// capturePoint takes a snapshot, and passes it to keep as a point that has no id yet.
// Both happen under the storage's lock.
func (s *Store) capturePoint(ctx context.Context, scope Scope, keep func(Point) (Point, error)) (_ Point, err error) {
	defer func() {
		if err != nil && !errors.Is(err, context.Canceled) {
			err = ErrNotSaved.With().Detailed(err.Error() + "\n" + fault.From(err).Detail)
		}
	}()
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return Point{}, err
	}
	defer unlock()

	point := Point{Time: time.Now().UTC(), Worktree: s.st.Repo.WorktreeID()}
	if point.Snapshot, err = snapshot.Capture(ctx, s.st, scope); err != nil {
		return Point{}, err
	}
	return keep(point)
}

// reuse lets an existing point stand for one that the user has asked for.
func (s *Store) reuse(point Point, label string) (Point, error) {
	takesLabel := point.Label == "" && label != ""
	if !point.Automatic && !takesLabel {
		return point, nil
	}
	point.Label = label
	point.Automatic = false
	return point, s.points.write(point.ID, point)
}

// addAfterLosses adds a point, and before it one for each state from which work has gone.
func (s *Store) addAfterLosses(ctx context.Context, point Point, newest newestPoints) (Point, error) {
	edits, err := s.losses.recordBefore(ctx, point, newest)
	if err != nil {
		return Point{}, err
	}
	point.Edits = edits
	return s.points.add(point)
}
