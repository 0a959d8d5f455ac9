package manifest

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/internal/storage"
)

// stampCache spares reading a worktree's file again while its stamp is the same. Every
// blob in it is in the vault. It can be deleted at any time.
type stampCache map[git.Path]stampedBlob

type stampedBlob struct {
	Stamp disk.Stamp
	Blob  git.Hash
}

// blobOf is empty if the file must be read.
func (c stampCache) blobOf(path git.Path, stamp disk.Stamp) git.Hash {
	if cached := c[path]; cached.Stamp == stamp {
		return cached.Blob
	}
	return ""
}

const stampCachePrefix = "stamps-"

func stampCacheFile(st *storage.Storage) string {
	return filepath.Join(st.Vault.Dir(), stampCachePrefix+st.Repo.WorktreeID())
}

// readStampCache takes a cache that is missing or damaged for an empty one.
func readStampCache(st *storage.Storage) stampCache {
	content, err := os.ReadFile(stampCacheFile(st))
	if err != nil {
		return nil
	}
	var cache stampCache
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(&cache); err != nil {
		return nil
	}
	return cache
}

func writeStampCache(st *storage.Storage, cache stampCache) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(cache); err != nil {
		return err
	}
	return alter.WriteFile(stampCacheFile(st), content.Bytes(), 0o600)
}

// RemoveStampCaches must be called before any blob leaves the vault, or a later save
// would take that blob for stored. The caller holds the storage's lock.
func RemoveStampCaches(st *storage.Storage) error {
	dir := st.Vault.Dir()
	names, _ := fs.Glob(os.DirFS(dir), stampCachePrefix+"*") // the pattern is well formed
	for _, name := range names {
		if err := alter.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
