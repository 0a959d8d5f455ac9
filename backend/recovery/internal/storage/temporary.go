package storage

import (
	"os"
	"path/filepath"
	"time"
)

const temporaryPattern = "belay-copies-*"

// NewTemporaryFolder is for copies of saved files. The caller removes it.
func (*Storage) NewTemporaryFolder() (string, error) { return os.MkdirTemp("", temporaryPattern) }

// RemoveAbandonedFolders removes the temporary folders of processes that were killed.
func (*Storage) RemoveAbandonedFolders() {
	folders, _ := filepath.Glob(filepath.Join(os.TempDir(), temporaryPattern)) // else none are found
	for _, folder := range folders {
		if info, err := os.Lstat(folder); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(folder) // it may be another user's
		}
	}
}
