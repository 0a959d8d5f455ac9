package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// watchFolders makes events cover each folder that is not ignored, and the parts
// of the git directory that hold state.
func watchFolders(ctx context.Context, repo *git.Repository, events *fsnotify.Watcher) error {
	ignored, err := repo.IgnoredFolders(ctx)
	if err != nil {
		return err
	}
	w := walker{events: events, skipped: map[string]bool{}, unseen: map[string]bool{}}
	for _, folder := range ignored {
		w.skipped[disk.Join(repo.Root(), folder)] = true
	}
	for _, folder := range events.WatchList() {
		w.unseen[folder] = true
	}

	common := func(name string) string { return filepath.Join(repo.CommonDir(), filepath.FromSlash(name)) }
	stateFolders := []string{
		repo.GitDir(),
		repo.CommonDir(),
		common("info"),
		common("belay"),
		common("belay/journal"),
		common("belay/points"),
		common("worktrees"),
		common("logs/refs"), // dropping an older stash writes only its reflog
		common("reftable"),
		filepath.Join(repo.GitDir(), "reftable"),
	}
	for _, folder := range stateFolders {
		err = errors.Join(err, w.watch(folder))
	}
	for _, top := range []string{common("refs"), repo.Root()} {
		err = errors.Join(err, w.watchTree(top))
	}
	for folder := range w.unseen {
		_ = events.Remove(folder) // it is ignored now, or already gone
	}
	return err
}

type walker struct {
	events  *fsnotify.Watcher
	skipped map[string]bool
	// unseen holds the watched folders that this walk has not come to.
	unseen map[string]bool
}

func (w walker) watch(folder string) error {
	delete(w.unseen, folder)
	err := w.events.Add(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// watchTree watches each folder before reading it, so no new one is missed.
func (w walker) watchTree(top string) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir // gone since it was listed, or not ours to read
		case !entry.IsDir():
			return nil
		case entry.Name() == ".git" || w.skipped[path]:
			return fs.SkipDir
		}
		if err := w.watch(path); err != nil {
			return err
		}
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil && path != top {
			return fs.SkipDir // another repository's files
		}
		return nil
	})
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
