package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

// pastCache is the file of one repository's [policy.Cache]. It lies outside the repository, which a
// reader leaves as it is. With no folder, nothing is kept.
type pastCache struct {
	dir    string
	layout git.Layout
}

// file is another once a shallow clone has been deepened, since its tips then reach more.
func (c pastCache) file() string {
	edges, _ := os.ReadFile(filepath.Join(c.layout.CommonDir(), "shallow")) // most have none
	digest := sha256.Sum256(append(edges, c.layout.CommonDir()...))
	return filepath.Join(c.dir, "renames-"+hex.EncodeToString(digest[:12])+".json")
}

func (c pastCache) Load() []byte {
	if c.dir == "" {
		return nil
	}
	content, _ := sharing.ReadFile(c.file()) // history is then read again
	return content
}

func (c pastCache) Store(content []byte) {
	if c.dir == "" {
		return
	}
	if err := errors.Join(os.MkdirAll(c.dir, 0o700), alter.WriteFile(c.file(), content, 0o600)); err != nil {
		slog.Warn("cannot keep the index of renames", "error", err)
	}
}
