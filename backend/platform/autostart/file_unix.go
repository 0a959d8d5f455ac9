//go:build unix

package autostart

import (
	"os"
	"path/filepath"

	"belay/backend/platform/sharing/alter"
)

// Find reads the entry.
func Find() (Entry, error) {
	file, err := entryFile()
	_, statErr := os.Stat(file)
	return Entry{Place: file, IsInstalled: statErr == nil}, err
}

// Install replaces any earlier entry.
func Install(command []string) error {
	file, err := entryFile()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return alter.WriteFile(file, []byte(entryText(command)), 0o644)
}

// Remove does nothing if there is no entry.
func Remove() error {
	file, err := entryFile()
	if err != nil {
		return err
	}
	return alter.Remove(file)
}
