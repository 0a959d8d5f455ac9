package loss

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// HasReturned reports whether a later snapshot has all the lost work, in whatever way it came back.
func (l *Loss) HasReturned(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot) (bool, error) {
	if areBack, err := l.areFilesBack(ctx, st, before, now); err != nil || !areBack {
		return false, err
	}
	if isBack, err := l.isStagedBack(ctx, st, before, now); err != nil || !isBack {
		return false, err
	}
	if lost, err := StillLost(ctx, st, l.Branches); err != nil || len(lost) > 0 {
		return false, err
	}
	shared, err := snapshot.ReadShared(ctx, st, now)
	if err != nil {
		return false, err
	}
	for _, stash := range l.Stashes {
		if !hasStash(shared.Stashes, stash.ID) {
			return false, nil
		}
	}
	return true, nil
}

// areFilesBack also accepts a file that has all the lost lines among others.
func (l *Loss) areFilesBack(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot) (bool, error) {
	if len(l.Files) == 0 {
		return true, nil
	}
	// Every save asks this of every loss, and the manifests of a large one take long to read.
	first := l.Files[0]
	if entry, err := disk.Stat(st.Repo.Root(), first); err == nil && entry.Kind == "" && !slices.Contains(l.Staged, first) {
		return false, nil
	}
	changes, err := snapshot.ReadChanges(ctx, st, before, now)
	if err != nil {
		return false, err
	}
	var differing []git.Path
	for _, path := range l.Files {
		was, is := changes.Was[path], changes.Is[path]
		// Only the executable bit counts: a hook runner makes a file again with the umask's permissions.
		if git.FileMode(was.Perm) != git.FileMode(is.Perm) || was.Kind != is.Kind {
			return false, nil
		}
		if was.Content != is.Content {
			differing = append(differing, path)
		}
	}
	base, err := st.RepoWithVault().TreeAt(ctx, before.Head.Commit, differing)
	if err != nil {
		return false, err
	}
	var rewrites []rewriteOf
	for _, path := range differing {
		rewrites = append(rewrites, rewriteOf{path, base[path].ID, regularBlob(changes.Was[path]), regularBlob(changes.Is[path])})
	}
	back, err := pathsWhere(ctx, st, rewrites, rewrite.keepsEveryLine)
	return len(back) == len(differing), err
}

func (l *Loss) isStagedBack(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot) (bool, error) {
	if len(l.Staged) == 0 {
		return true, nil
	}
	was, err := before.Index.Read(ctx, st)
	if err != nil {
		return false, err
	}
	is, err := now.Index.Read(ctx, st)
	return !slices.ContainsFunc(l.Staged, func(path git.Path) bool { return was.Staged(path) != is.Staged(path) }), err
}
