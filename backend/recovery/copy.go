package recovery

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// CopyFiles copies files from one worktree to another, and replaces none there.
func CopyFiles(from, to string, paths []git.Path) error {
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range paths {
		if err := copyFile(disk.Join(from, path), root, filepath.FromSlash(string(path))); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func copyFile(from string, root *os.Root, name string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err := errors.Join(err, root.MkdirAll(filepath.Dir(name), 0o777)); err != nil {
		return err
	}
	created, err := root.OpenFile(name, createNew, 0o600)
	if err != nil {
		return err
	}
	return fill(created, source, info.Mode().Perm())
}
