package alter

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/platform/sharing"
)

// MakeFolder does nothing if the folder exists. It makes none above it, which would
// bring back a project that has been moved or deleted.
func MakeFolder(name string) error {
	if err := os.Mkdir(name, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// LinkOrCopy gives a file a second name, in place of any file that has it. Where it cannot
// link, as on exFAT or from another disk, it makes a copy with the same time.
func LinkOrCopy(from, to string) error {
	if Link(from, to) == nil {
		return nil
	}
	source, err := sharing.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	temporary, err := WriteTemporary(filepath.Dir(to), func(file io.Writer) error {
		_, err := io.Copy(file, source)
		return err
	})
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if err := os.Chtimes(temporary, info.ModTime(), info.ModTime()); err != nil {
		return err
	}
	return Rename(temporary, to)
}

// Link is [os.Link], but replaces a file that has the new name.
func Link(from, to string) error {
	if err := os.Link(from, to); !errors.Is(err, fs.ErrExist) {
		return err
	}
	temporary := filepath.Join(filepath.Dir(to), TemporaryPrefix+rand.Text())
	if err := os.Link(from, temporary); err != nil {
		return err
	}
	defer os.Remove(temporary)
	return Rename(temporary, to)
}

// TemporaryPrefix starts the name of a file that is still being written, as it does for git.
const TemporaryPrefix = "tmp_"

// WriteTemporary returns the name of a new file in dir, whose content has reached the disk.
func WriteTemporary(dir string, write func(io.Writer) error) (string, error) {
	file, err := os.CreateTemp(dir, TemporaryPrefix)
	if err != nil {
		return "", err
	}
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to report
		return "", err
	}
	return file.Name(), nil
}
