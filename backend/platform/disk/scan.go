// Package disk looks at a worktree's files as they are, with none of git's
// filters, flags or caches in between.
package disk

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
)

// Kind is what a path is.
type Kind string

// The kinds of entry.
const (
	File   Kind = "file"
	Link   Kind = "link"
	Folder Kind = "folder"
	// Opaque has no content that can be read: a socket, a device, or a path
	// that the user may not look at.
	Opaque Kind = "opaque"
)

// HasContent reports whether removing a path of this kind would lose anything.
func (k Kind) HasContent() bool { return k == File || k == Link }

// Entry is one path on disk.
type Entry struct {
	Kind Kind
	Perm fs.FileMode
	// Target is where a link points.
	Target string
	// Stamp changes whenever a file's content does.
	Stamp Stamp
	// Repository marks a folder that a deep scan did not enter, because it is a
	// repository or a worktree of its own.
	Repository bool
}

// Listing holds the paths that exist, and every folder above them.
type Listing map[git.Path]Entry

// Paths returns the listed paths, each folder before its contents.
func (l Listing) Paths() []git.Path { return slices.Sorted(maps.Keys(l)) }

// Scan lists paths under root, and with each of deep, all that is inside it. It
// never looks through a link: below a link or a file, nothing exists. A file that several
// of the paths lead to is listed under only one, as [Aliases] chooses.
func Scan(root string, paths, deep []git.Path) (Listing, error) {
	s := newScanner(root, len(paths))
	if err := s.lookAtAll(slices.Concat(paths, deep)); err != nil {
		return nil, err
	}
	for _, path := range deep {
		if err := s.descend(path); err != nil {
			return nil, err
		}
	}
	s.found.dropAliases(root)
	return s.found, nil
}

// ScanAll lists all that is under root, which need not exist, except what is in
// skipped.
func ScanAll(root string, skipped git.PathSet) (Listing, error) {
	children, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s := newScanner(root, len(children))
	maps.Copy(s.absent, skipped)
	for _, child := range children {
		if err := s.lookDeep(git.Path(child.Name())); err != nil {
			return nil, err
		}
	}
	return s.found, nil
}

type scanner struct {
	root   string
	found  Listing
	absent git.PathSet
}

func newScanner(root string, paths int) scanner {
	return scanner{root: root, found: make(Listing, paths), absent: git.PathSet{}}
}

// lookAtAll shares a long list among the processors.
func (s scanner) lookAtAll(paths []git.Path) error {
	const share = 500
	var workers errgroup.Group
	var merging sync.Mutex
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for part := range slices.Chunk(paths, share) {
		workers.Go(func() error {
			own := newScanner(s.root, len(part))
			for _, path := range part {
				if err := own.look(path); err != nil {
					return err
				}
			}
			merging.Lock()
			defer merging.Unlock()
			maps.Copy(s.found, own.found)
			return nil
		})
	}
	return workers.Wait()
}

func (s scanner) look(path git.Path) error {
	if _, seen := s.found[path]; seen || s.absent[path] {
		return nil
	}
	if slash := strings.LastIndexByte(string(path), '/'); slash >= 0 {
		parent := path[:slash]
		if err := s.look(parent); err != nil {
			return err
		}
		if s.found[parent].Kind != Folder {
			return nil
		}
	}
	entry, err := Stat(s.root, path)
	if entry.Kind == "" {
		s.absent[path] = true
	} else {
		s.found[path] = entry
	}
	return err
}

// lookDeep lists a path, and all that is inside it.
func (s scanner) lookDeep(path git.Path) error {
	if err := s.look(path); err != nil {
		return err
	}
	return s.descend(path)
}

func (s scanner) descend(path git.Path) error {
	folder := s.found[path]
	if folder.Kind != Folder {
		return nil
	}
	children, err := os.ReadDir(Join(s.root, path))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == ".git" }) {
		folder.Repository = true
		s.found[path] = folder
		return nil
	}
	for _, child := range children {
		if err := s.lookDeep(path + "/" + git.Path(child.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Stat describes one path. The entry is zero if nothing is there.
func Stat(root string, path git.Path) (Entry, error) {
	name := Join(root, path)
	info, err := os.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Entry{}, nil
	case errors.Is(err, fs.ErrPermission):
		return Entry{Kind: Opaque}, nil
	case err != nil:
		return Entry{}, err
	case info.Mode().IsRegular(), isPlaceholder(info):
		return Entry{Kind: File, Perm: info.Mode().Perm(), Stamp: stampOf(info)}, nil
	case info.IsDir():
		return Entry{Kind: Folder, Perm: info.Mode().Perm()}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(name)
		return Entry{Kind: Link, Target: filepath.ToSlash(target)}, err
	}
	return Entry{Kind: Opaque}, nil
}

// Join returns the name by which the operating system knows path.
func Join(root string, path git.Path) string {
	return filepath.Join(root, filepath.FromSlash(string(path)))
}
