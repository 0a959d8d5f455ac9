package recovery

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
)

// ErrNotInPoint refuses to restore a path that there is nothing to do about.
const ErrNotInPoint fault.Code = "not_in_point"

// Restore plans returning the worktree to a point. What has vanished comes back
// and what has moved stays, unless choices says otherwise for its key.
func (s *Store) Restore(ctx context.Context, point Point, choices map[git.Path]bool) (*Restoration, error) {
	if point.Worktree != s.repo.WorktreeID() {
		return nil, ErrOtherWorktree
	}
	r, err := s.restoreFiles(ctx, point, func(git.Path) bool { return true })
	if err != nil {
		return nil, err
	}
	busy, err := s.repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	if r.Head = r.saved.Head; busy[r.Head.Branch] != "" {
		r.Head.Branch = ""
	}
	r.chooseRefs(busy, choices)
	r.chooseStashes(choices)
	r.planIndex(r.saved.index.Differences(r.now.index))
	r.gitFiles, err = s.planFiles(s.repo.GitDir(), r.saved.gitFiles, r.saved.gitFiles.differences(r.now.gitFiles))
	return r, err
}

// RestorePaths plans returning some files or folders to a point, and nothing else.
func (s *Store) RestorePaths(ctx context.Context, point Point, paths []git.Path) (*Restoration, error) {
	chosen, matched := git.NewPathSet(paths), git.PathSet{}
	r, err := s.restoreFiles(ctx, point, func(file git.Path) bool {
		matched[file] = true
		for folder := range file.Ancestors() {
			matched[folder] = true
		}
		return chosen["."] || file.Within(chosen)
	})
	for _, name := range paths {
		if err == nil && name != "." && !matched[name] {
			return nil, ErrNotInPoint.With("path", name)
		}
	}
	return r, err
}

func (s *Store) restoreFiles(ctx context.Context, point Point, wanted func(git.Path) bool) (*Restoration, error) {
	saved, err := s.load(ctx, point.Snapshot)
	if err != nil {
		return nil, err
	}
	now, err := s.observe(ctx, nil, Scope{})
	if err != nil {
		return nil, err
	}
	newer, err := s.madeSince(ctx, saved)
	if err != nil {
		return nil, err
	}

	paths := git.PathSet{}
	for name, file := range saved.files {
		if file.Kind.HasContent() && wanted(name) {
			paths[name] = true
		}
	}
	for _, name := range newer {
		if !wanted(name) {
			continue
		}
		paths[name] = true
		for folder := range name.Ancestors() {
			if !saved.files[folder].exists() {
				paths[folder] = true
			}
		}
	}
	r := s.newRestoration(saved, now)
	r.Files, err = s.planFiles(s.repo.Root(), saved.files, union(paths, nil))
	return r, err
}

// madeSince lists the files that certainly did not exist at a point. One that
// was ignored then may have, and is never removed.
func (s *Store) madeSince(ctx context.Context, saved state) ([]git.Path, error) {
	paths, err := s.repo.Files(ctx)
	if err != nil {
		return nil, err
	}
	skipped := git.PathSet{}
	for name, file := range saved.files {
		// A folder that was saved with nothing in it was a repository of its own.
		skipped[name] = file.Kind == disk.Opaque || file.Kind == disk.Folder
	}
	for _, name := range slices.AppendSeq(saved.index.Paths(), maps.Keys(saved.files)) {
		for folder := range name.Ancestors() {
			delete(skipped, folder)
		}
	}
	paths = slices.DeleteFunc(paths, func(name git.Path) bool { return saved.files[name].exists() || name.Within(skipped) })
	listing, err := disk.Scan(s.repo.Root(), paths, nil)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(name git.Path) bool { return !listing[name].Kind.HasContent() })
	ignored, err := s.ignoredThen(ctx, saved, paths)
	wasIgnored := git.NewPathSet(ignored)
	return slices.DeleteFunc(paths, func(name git.Path) bool { return wasIgnored[name] && len(saved.index[name]) == 0 }), err
}

func (s *Store) ignoredThen(ctx context.Context, saved state, paths []git.Path) ([]git.Path, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	dir, err := os.MkdirTemp("", "belay-ignore-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	rules := manifest{}
	for name, file := range saved.files {
		if file.Kind == disk.File && path.Base(string(name)) == ".gitignore" {
			rules.take(saved.files, name)
		}
	}
	worktree, excludes := filepath.Join(dir, "worktree"), filepath.Join(dir, "exclude")
	if err := os.Mkdir(worktree, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(excludes, saved.shared.Excludes, 0o600); err != nil {
		return nil, err
	}
	if err := s.writeAll(ctx, worktree, rules); err != nil {
		return nil, err
	}
	return s.repo.IgnoredUnder(ctx, worktree, excludes, paths)
}
