// Package sharing reads, replaces and removes files that other programs may have open.
//
// Windows refuses those for as long as an editor, an indexer or a virus scanner holds the
// file, which is usually a moment. On other systems these functions add nothing.
package sharing

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/fault"
)

// ErrInUse means that another program kept a file open for longer than Belay waits.
const ErrInUse fault.Code = "file_in_use"

// patience is how long a file is waited for.
const patience = 2 * time.Second

// Retry repeats a step on the file at path, while that fails because the file is held.
func Retry(path string, step func() error) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause *= 2 {
		err := step()
		if !mayBeHeld(err) {
			return err
		}
		if time.Now().After(deadline) {
			return ErrInUse.With("path", path).Detailed(err.Error())
		}
		time.Sleep(min(pause, 100*time.Millisecond))
	}
}

// ReadFile is [os.ReadFile].
func ReadFile(name string) (content []byte, err error) {
	err = Retry(name, func() error {
		content, err = os.ReadFile(name)
		return err
	})
	return content, err
}

// WriteFile replaces a file whole, so that no reader sees half of it.
func WriteFile(name string, content []byte, perm fs.FileMode) error {
	return Retry(name, func() error { return atomicwriter.WriteFile(name, content, perm) })
}

// Rename is [os.Rename].
func Rename(from, to string) error {
	return Retry(to, func() error { return os.Rename(from, to) })
}

// Remove is [os.Remove], but does nothing if there is no such file.
func Remove(name string) error {
	return Retry(name, func() error { return unlessAbsent(os.Remove(name)) })
}

// RemoveIn is [Remove] for a name in root.
func RemoveIn(root *os.Root, name string) error {
	return Retry(filepath.Join(root.Name(), name), func() error { return unlessAbsent(root.Remove(name)) })
}

// ReplaceIn renames a file over another in root, even over one that is read-only.
func ReplaceIn(root *os.Root, from, to string) error {
	return Retry(filepath.Join(root.Name(), to), func() error { return replaceIn(root, from, to) })
}

func unlessAbsent(err error) error {
	if os.IsNotExist(err) {
		return nil
	}
	return err
}
