package loss

import (
	"context"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// HasReturned reports whether a later snapshot has all the lost work as it was before.
func (l *Loss) HasReturned(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot) (bool, error) {
	was, is, err := manifest.ReadUnshared(ctx, st, before.Files, now.Files)
	if err != nil {
		return false, err
	}
	for _, path := range l.Files {
		// Only the executable bit counts: a hook runner makes a file again with the umask's permissions.
		hasSameMode := git.FileMode(was[path].Perm) == git.FileMode(is[path].Perm)
		if was[path].Content != is[path].Content || !hasSameMode {
			return false, nil
		}
	}

	shared, err := snapshot.ReadShared(ctx, st, now)
	if err != nil {
		return false, err
	}
	for _, branch := range l.Branches {
		if shared.Refs[branch.Name] != branch.Tip {
			return false, nil
		}
	}
	for _, stash := range l.Stashes {
		if !hasStash(shared.Stashes, stash.ID) {
			return false, nil
		}
	}
	return true, nil
}
