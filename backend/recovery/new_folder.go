package recovery

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
)

// CheckVacant fails unless path is free for a worktree or a clone: it is an empty
// folder, or nothing is there.
func CheckVacant(path string) error {
	children, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(children) > 0 {
		return ErrFolderTaken.With("path", path)
	}
	return nil
}

// CopyFiles copies files from one worktree to another, and replaces none there.
func CopyFiles(from, to string, paths []git.Path) error {
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range paths {
		err := copyFile(disk.Join(from, path), root, filepath.FromSlash(string(path)))
		if err != nil && !errors.Is(err, fs.ErrExist) {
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
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return manifest.CreateFile(root, name, source, info.Mode().Perm())
}
