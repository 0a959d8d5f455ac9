package recovery

import (
	"context"
	"log/slog"
	"slices"

	"belay/backend/git"
)

// recentPoints bounds a search that is made at each save, since there can be thousands.
const recentPoints = 100

// endReturnedLosses ends the notice of each recent loss whose work is all back, as
// after an undo, or from a hook that outlived Belay. The caller holds the store's lock.
func (s *Store) endReturnedLosses(ctx context.Context, now Snapshot) {
	ids, _ := s.points.ids() // saving the point reports the error
	for _, id := range ids[:min(len(ids), recentPoints)] {
		point, err := s.points.read(id)
		if err != nil || point.Loss == nil || point.Loss.Dismissed || point.Loss.Folder || point.Worktree != s.repo.WorktreeID() {
			continue
		}
		point.Loss.Dismissed, err = s.hasReturned(ctx, point, now)
		if point.Loss.Dismissed {
			err = s.points.write(point.ID, point)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot tell whether lost work is back", "point", id, "error", err) // the notice stays
		}
	}
}

func (s *Store) hasReturned(ctx context.Context, lost Point, now Snapshot) (bool, error) {
	was, is, err := s.readDifference(ctx, lost.Snapshot.Files, now.Files)
	if err != nil {
		return false, err
	}
	for _, path := range lost.Loss.Files {
		// A hook runner makes a file again with the umask's permissions.
		if was[path].Content != is[path].Content || git.FileMode(was[path].Perm) != git.FileMode(is[path].Perm) {
			return false, nil
		}
	}

	shared, err := s.readShared(ctx, now)
	if err != nil {
		return false, err
	}
	for _, branch := range lost.Loss.Branches {
		if shared.Refs[branch.Name] != branch.Tip {
			return false, nil
		}
	}
	for _, stash := range lost.Loss.Stashes {
		if !slices.ContainsFunc(shared.Stashes, func(other git.Stash) bool { return other.ID == stash.ID }) {
			return false, nil
		}
	}
	return true, nil
}
