package alter

import (
	"errors"
	"os"
)

// replaceIn makes a read-only file writable first, or Windows would refuse.
func replaceIn(root *os.Root, from, to string) error {
	const writable = 0o200
	old, err := root.Lstat(to)
	if err != nil || old.Mode()&writable != 0 {
		return root.Rename(from, to)
	}
	if err := root.Chmod(to, old.Mode().Perm()|writable); err != nil {
		return err
	}
	if err := root.Rename(from, to); err != nil {
		return errors.Join(err, root.Chmod(to, old.Mode().Perm()))
	}
	return nil
}
