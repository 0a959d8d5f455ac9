// Package alter replaces and removes files, and waits for one that another program has open.
// It is apart from [sharing] so that code which only reads does not link it.
package alter

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/platform/sharing"
)

// WriteFile replaces a file whole, so that no reader sees half of it.
func WriteFile(name string, content []byte, perm fs.FileMode) error {
	return sharing.Retry(name, func() error { return atomicwriter.WriteFile(name, content, perm) })
}

// Rename is [os.Rename].
func Rename(from, to string) error {
	return sharing.Retry(to, func() error { return os.Rename(from, to) })
}

// Remove is [os.Remove], but does nothing if there is no such file.
func Remove(name string) error {
	return sharing.Retry(name, func() error { return unlessAbsent(os.Remove(name)) })
}

// RemoveIn is [Remove] for a name in root.
func RemoveIn(root *os.Root, name string) error {
	return sharing.Retry(filepath.Join(root.Name(), name), func() error { return unlessAbsent(root.Remove(name)) })
}

// ReplaceIn renames a file over another in root, even over one that is read-only.
func ReplaceIn(root *os.Root, from, to string) error {
	return sharing.Retry(filepath.Join(root.Name(), to), func() error { return replaceIn(root, from, to) })
}

func unlessAbsent(err error) error {
	if os.IsNotExist(err) {
		return nil
	}
	return err
}
