// Package sharing deals with files that other programs have open.
//
// Windows can refuse to read, replace or remove a file for as long as an editor, an indexer or
// a virus scanner holds it, which is usually a moment. On other systems this package adds nothing.
package sharing

import (
	"os"
	"time"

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
