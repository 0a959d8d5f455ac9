package sharing

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Open opens a regular file for reading. Unlike [os.Open], it leaves others free to
// rename or delete the file meanwhile, as an editor does when it saves.
func Open(name string) (*os.File, error) {
	return os.OpenInRoot(filepath.Dir(name), filepath.Base(name))
}

// IsHeld reports whether an error says that another program has the file to itself.
func IsHeld(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// mayBeHeld includes the error for renaming over a file that is open, which is the same as
// that for a lack of permission.
func mayBeHeld(err error) bool {
	return IsHeld(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
