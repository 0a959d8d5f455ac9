package restore

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// madeSince lists the files that certainly did not exist in a saved state. One that
// was ignored then may have, and is never removed.
func madeSince(ctx context.Context, st *storage.Storage, saved snapshot.State) ([]git.Path, error) {
	if saved.OnlyTracked {
		return nil, nil // any file that it lacks may have been there, untracked
	}
	paths, err := st.Repo.Files(ctx)
	if err != nil {
		return nil, err
	}
	unknown := unknownPaths(saved)
	paths = slices.DeleteFunc(paths, func(name git.Path) bool {
		return saved.Files[name].Exists() || saved.Ignored[name].Exists() || name.Within(unknown)
	})

	listing, err := disk.Scan(st.Repo.Root(), paths, nil)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(name git.Path) bool { return !listing[name].Kind.HasContent() })

	ignored, err := ignoredThen(ctx, st, saved, paths)
	if err != nil {
		return nil, err
	}
	wasIgnored := git.NewPathSet(ignored)
	return slices.DeleteFunc(paths, func(name git.Path) bool {
		wasTracked := len(saved.Index[name]) > 0
		return wasIgnored[name] && !wasTracked
	}), nil
}

// unknownPaths are those whose content a state does not tell: what was not saved, and
// each folder that was saved with nothing in it, which was a repository of its own.
func unknownPaths(saved snapshot.State) git.PathSet {
	unknown := git.PathSet{}
	for name, file := range saved.Files {
		if file.Kind == disk.Opaque || file.Kind == disk.Folder {
			unknown[name] = true
		}
	}
	for _, name := range slices.AppendSeq(saved.Index.Paths(), maps.Keys(saved.Files)) {
		for folder := range name.Ancestors() {
			delete(unknown, folder)
		}
	}
	return unknown
}

// ignoredThen returns those of paths that a saved state's rules ignore. Git reads rules
// only from disk, so they are written to a temporary worktree.
func ignoredThen(ctx context.Context, st *storage.Storage, saved snapshot.State, paths []git.Path) ([]git.Path, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	rules := manifest.Manifest{}
	for name, file := range saved.Files {
		if file.Kind == disk.File && path.Base(string(name)) == ".gitignore" {
			rules.CopyFrom(saved.Files, name)
		}
	}

	dir, err := st.NewTemporaryFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	worktree := filepath.Join(dir, "worktree")
	if err := os.Mkdir(worktree, 0o700); err != nil {
		return nil, err
	}
	excludes := filepath.Join(dir, "exclude")
	if err := os.WriteFile(excludes, saved.Shared.Excludes, 0o600); err != nil {
		return nil, err
	}
	if err := manifest.WriteAll(ctx, st, worktree, rules); err != nil {
		return nil, err
	}
	return st.Repo.IgnoredUnder(ctx, worktree, excludes, paths)
}
