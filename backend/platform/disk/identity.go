package disk

import (
	"os"
	"path/filepath"
)

// IsSame reports whether two paths lead to one file or folder.
func IsSame(a, b string) bool {
	first, _ := os.Stat(a) // nil is the same as no other
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// RealPath is absolute, and has no link in the part of it that exists.
func RealPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only for a relative one in a folder that has gone
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path && path != "" {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Identity is a file or folder, as opposed to its path.
type Identity struct {
	path string
	info os.FileInfo
}

// Identify opens the path, since on Windows the result of [os.Stat] goes by the path until it
// is first compared. What cannot be opened is never [Identity.IsInPlace].
func Identify(path string) Identity {
	identity := Identity{path: path}
	if opened, err := os.Open(path); err == nil {
		identity.info, _ = opened.Stat()
		_ = opened.Close()
	}
	return identity
}

// IsInPlace reports whether it is still what its path leads to.
func (i Identity) IsInPlace() bool {
	now, _ := os.Stat(i.path) // nil is the same as no other
	return os.SameFile(i.info, now)
}
