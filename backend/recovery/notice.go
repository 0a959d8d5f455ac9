package recovery

import (
	"context"
	"log/slog"
	"slices"
	"time"
)

// baseline is the last state that is accounted for: the newest point, or what one of
// Belay's own operations left after it. It is not known while an operation is running.
func (s *Store) baseline(point Point, isWanted func(worktree string) bool) (_ Point, isKnown bool) {
	entry, err := s.latest(isWanted)
	if entry.After != nil && entry.Ended.After(point.Time) {
		point = Point{ID: entry.ID, Time: entry.Ended, Worktree: entry.Worktree, Snapshot: *entry.After}
	}
	return point, err == nil && point.ID != "" && entry.Outcome != Running
}

// addAfterLosses adds a point, and before it one for what has disappeared.
func (s *Store) addAfterLosses(ctx context.Context, point Point, newest newestPoints) (Point, error) {
	losses, err := s.findLosses(ctx, &point, newest)
	if ctx.Err() != nil {
		return Point{}, ctx.Err() // the next save must find them
	} else if err != nil {
		slog.Warn("cannot tell whether work was lost", "error", err) // the point matters more
	}
	s.endReturnedLosses(ctx, point.Snapshot)
	for _, loss := range losses {
		if _, err := s.addLoss(loss, point.Time); err != nil {
			return Point{}, err
		}
	}
	return s.add(point)
}

func (s *Store) addLoss(before Point, noticed time.Time) (Point, error) {
	before.Snapshot.Linked = nil
	return s.add(Point{Version: pointVersion, Time: noticed, Worktree: before.Worktree, Loss: before.Loss, Snapshot: before.Snapshot})
}

// findLosses fills in a new point's edits, and returns each earlier state from
// which something has gone. Branches and stashes belong to all worktrees, so they
// are compared with the newest state of any.
func (s *Store) findLosses(ctx context.Context, now *Point, newest newestPoints) (losses []Point, err error) {
	var ownLoss, sharedLoss Loss
	own, isKnown := s.baseline(newest.own, isOf(now.Worktree))
	if isKnown && own.Snapshot.Roots.born().Equal(now.Snapshot.Roots.born()) {
		if now.Edits, ownLoss, err = s.compareWorktree(ctx, own, now.Snapshot); err != nil {
			return nil, err
		}
	}
	shared, isKnown := s.baseline(newest.ofAny, isOfAny)
	if isKnown && shared.Snapshot.Refs != now.Snapshot.Refs {
		sharedLoss, err = s.lostRefs(ctx, shared)
	}
	own.Loss, shared.Loss = &ownLoss, &sharedLoss
	if losses = []Point{own, shared}; shared.ID == own.ID {
		ownLoss.Branches, ownLoss.Stashes = append(ownLoss.Branches, sharedLoss.Branches...), sharedLoss.Stashes
		losses = []Point{own}
	}
	return slices.DeleteFunc(losses, func(point Point) bool { return point.Loss.isEmpty() }), err
}

// NoticeVanished records the loss of a linked worktree whose folder has gone, unless
// Belay removed it or it held no uncommitted work.
func (s *Store) NoticeVanished(ctx context.Context, worktree string) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	last, isKnown := s.baseline(s.newest(isOf(worktree)), isOf(worktree))
	if !isKnown || !last.IsOfVanished() || s.isAccountedFor(last) {
		return nil
	}
	files, err := s.readManifest(ctx, last.Snapshot.Files)
	if err != nil {
		return err
	}
	last.Loss = &Loss{Folder: true}
	if last.Loss.Files, err = s.keptNowhere(ctx, last, files, files.withContent()); err != nil || last.Loss.isEmpty() {
		return err
	}
	_, err = s.addLoss(last, time.Now().UTC())
	return err
}

func (s *Store) isAccountedFor(vanished Point) bool {
	for point, err := range s.points.all() {
		if err != nil || point.ID <= vanished.ID {
			break
		}
		if point.Worktree == vanished.Worktree && point.Loss != nil && point.Loss.Folder {
			return true
		}
	}
	for entry, err := range s.journal.all() {
		if err == nil && entry.Scope.Linked.Path == vanished.Snapshot.Roots.Path {
			return entry.After == nil || entry.After.Linked == nil
		}
	}
	return false
}
