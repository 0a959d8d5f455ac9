package recovery

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"belay/backend/fault"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/loss"
)

// QuietTime is how long after a partial point another save is worth trying.
const QuietTime = manifest.QuietTime

// Save records the worktree as it is now. If nothing has changed since its
// newest point it returns that one, which takes the label if it has none.
func (s *Store) Save(ctx context.Context, label string) (Point, error) {
	defer s.followUpOrLog(ctx)
	return s.capturePoint(ctx, Scope{}, manifest.Urgency{}, func(point Point) (Point, error) {
		newest := s.points.newestFor(point.Worktree)
		if snapshot.AreSame(ctx, s.st, newest.own.Snapshot, point.Snapshot) && !s.hasUndoneAnOperation(ctx, newest, point) {
			return s.reuse(newest.own, label)
		}
		point.Label = label
		return s.addAfter(ctx, newest, point)
	})
}

// SaveAutomatically is [Store.Save] for a point that nobody asked for by name. It
// adds none for a change to the refs that another worktree's point already has.
func (s *Store) SaveAutomatically(ctx context.Context) (Point, error) {
	defer s.followUpOrLog(ctx)
	for {
		point, err := s.SaveQuickly(ctx, time.Time{})
		if err != nil || !point.Snapshot.IsCutShort {
			return point, err
		}
		time.Sleep(50 * time.Millisecond) // for the save that it has stopped for
	}
}

// SaveQuickly is [Store.SaveAutomatically] for a caller who sees to [Store.FollowUp]. The
// point is partial if there are files still to read at the deadline, which may be zero.
func (s *Store) SaveQuickly(ctx context.Context, deadline time.Time) (Point, error) {
	if s.st.Spare().ForWork < 0 {
		return Point{}, ErrDiskFull.With("path", s.st.Repo.Root())
	}
	urgency := manifest.Urgency{Automatic: true, Deadline: deadline}
	return s.capturePoint(ctx, Scope{}, urgency, func(point Point) (Point, error) {
		newest := s.points.newestFor(point.Worktree)
		areRefsSaved := snapshot.AreSameInRepository(newest.ofAny.Snapshot, point.Snapshot)
		isSaved := areRefsSaved && snapshot.AreSameInWorktree(ctx, s.st, newest.own.Snapshot, point.Snapshot)
		if isSaved && !s.hasUndoneAnOperation(ctx, newest, point) {
			newest.own.Snapshot.Partial = point.Snapshot.Partial
			newest.own.Snapshot.IsCutShort = point.Snapshot.IsCutShort
			return newest.own, nil
		}
		point.Automatic = true
		return s.addAfter(ctx, newest, point)
	})
}

// FollowUp does what need not hold up a save. It brings the mirror up to date, and
// checks this worktree's new points for losses.
func (s *Store) FollowUp(ctx context.Context) error {
	mirrorErr := s.Mirror.Update(ctx)
	hasChanged, err := s.losses.checkNewPoints(ctx)
	if hasChanged && mirrorErr == nil {
		mirrorErr = s.Mirror.Update(ctx)
	}
	return errors.Join(mirrorErr, err)
}

// CheckForLosses is the part of [Store.FollowUp] that a list of the points depends on.
func (s *Store) CheckForLosses(ctx context.Context) error {
	_, err := s.losses.checkNewPoints(ctx)
	return err
}

// followUpOrLog is for a save whose point stands even if this fails.
func (s *Store) followUpOrLog(ctx context.Context) {
	if err := s.FollowUp(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("cannot follow up on a recovery point", "error", err)
	}
}

// NoticeVanished records the loss of a linked worktree whose folder has gone, unless
// Belay removed it or all its work is elsewhere.
func (s *Store) NoticeVanished(ctx context.Context, worktree string) error {
	return errors.Join(s.losses.checkVanished(ctx, worktree), s.Mirror.Update(ctx))
}

// capturePoint takes a snapshot, and passes it to keep as a point that has no id yet.
// Both happen under the storage's lock.
func (s *Store) capturePoint(ctx context.Context, scope Scope, urgency manifest.Urgency, keep func(Point) (Point, error)) (_ Point, err error) {
	defer func() {
		if err != nil && ctx.Err() == nil {
			s.st.RemoveRemains()
			err = ErrNotSaved.With().Detailed(err.Error() + "\n" + fault.From(err).Detail)
		}
	}()
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return Point{}, err
	}
	defer unlock()

	point := Point{Time: time.Now().UTC(), Worktree: s.st.Repo.WorktreeID()}
	if point.Snapshot, err = snapshot.Capture(ctx, s.st, scope, urgency); err != nil {
		return Point{}, err
	}
	return keep(point)
}

// hasUndoneAnOperation is for a worktree that is as its newest point has it. If an operation
// has changed something since that point, that has gone again, and may be a loss.
func (s *Store) hasUndoneAnOperation(ctx context.Context, newest newestPoints, now Point) bool {
	last, isKnown := s.states.last(newest.own, onlyWorktree(now.Worktree))
	return isKnown && last.ref.IsAfter && !snapshot.AreSame(ctx, s.st, last.Snapshot, now.Snapshot)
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

// addAfter adds a point, with what it is to be compared with. Its files follow its own
// worktree's last state. Branches and stashes belong to all, so they follow that of any.
func (s *Store) addAfter(ctx context.Context, newest newestPoints, point Point) (Point, error) {
	if own, isKnown := s.states.last(newest.own, onlyWorktree(point.Worktree)); isKnown {
		edits, err := loss.EditsBetween(ctx, s.st, own.Snapshot, point.Snapshot)
		if ctx.Err() != nil {
			return Point{}, ctx.Err()
		}
		if err != nil {
			slog.Warn("cannot compare a point with the one before", "error", err) // the point matters more
		} else {
			point.Follows = own.ref
			point.Edits = edits
			point.Unchecked = &Unchecked{}
		}
		if point.Edits != nil && own.Snapshot.Head != point.Snapshot.Head {
			point.Edits.Move = s.st.Repo.LastMove(ctx)
		}
	}
	if shared, isKnown := s.states.last(newest.ofAny, anyWorktree); isKnown && !snapshot.AreSameInRepository(shared.Snapshot, point.Snapshot) {
		point.Unchecked = &Unchecked{Refs: shared.ref}
	}
	return s.points.add(point)
}
