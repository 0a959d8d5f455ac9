//go:build !windows && !darwin

package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// inotify has a watch on each folder that is in scope, since none is recursive.
type inotify struct {
	watcher *fsnotify.Watcher
	// watched has the folder that was at each path when its watch was added.
	watched  map[string]fs.FileInfo
	draining sync.WaitGroup
}

func openSource(report reporter) (source, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	s := &inotify{watcher: watcher, watched: map[string]fs.FileInfo{}}
	s.draining.Go(func() {
		for seen := range watcher.Events {
			report(event{kind: kindOf(seen), path: seen.Name})
		}
	})
	s.draining.Go(func() {
		for range watcher.Errors {
			report(event{kind: overflowed})
		}
	})
	return s, nil
}

func kindOf(seen fsnotify.Event) eventKind {
	switch seen.Op {
	case fsnotify.Write:
		return edited
	case fsnotify.Chmod:
		return touched
	}
	return moved
}

func (s *inotify) close() {
	_ = s.watcher.Close() // nothing can be done about a failure
	s.draining.Wait()
}

func (s *inotify) cover(wanted scope) (err error) {
	// A watch stays with a folder that is renamed, and would go on reporting its old path.
	for path, folder := range s.watched {
		if now, _ := os.Stat(path); !os.SameFile(folder, now) { // nil is the same as no other
			s.unwatch(path)
		}
	}

	w := walker{inotify: s, scope: wanted, seen: map[string]bool{}}
	for _, path := range wanted.stateFolders {
		err = errors.Join(err, w.watch(path))
	}
	for _, top := range []string{filepath.Join(wanted.commonDir, "refs"), wanted.root} {
		err = errors.Join(err, w.watchTree(top))
	}
	for path := range s.watched {
		if !w.seen[path] {
			s.unwatch(path) // it is ignored now
		}
	}
	return err
}

func (s *inotify) unwatch(path string) {
	delete(s.watched, path)
	_ = s.watcher.Remove(path) // the watch may have gone with its folder
}

// walker adds the watches for one scope.
type walker struct {
	*inotify
	scope scope
	seen  map[string]bool
}

func (w walker) watch(path string) error {
	folder, err := os.Stat(path)
	if err == nil {
		w.seen[path] = true
		w.watched[path] = folder
		err = w.watcher.Add(path)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// watchTree watches each folder before reading it, so no new one is missed.
func (w walker) watchTree(top string) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		inner, _ := within(w.scope.root, path) // what is outside is not ignored
		switch {
		case err != nil:
			return fs.SkipDir // gone since it was listed, or not ours to read
		case !entry.IsDir():
			return nil
		case entry.Name() == ".git" || w.scope.ignored[inner]:
			return fs.SkipDir
		}
		if err := w.watch(path); err != nil {
			return err
		}
		if path != top && isRepository(path) {
			return fs.SkipDir
		}
		return nil
	})
}
