package manifest

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/internal/storage"
)

// stampCache spares reading a worktree's file again while its stamp is the same. It can
// be deleted at any time.
type stampCache map[git.Path]stampedBlob

type stampedBlob struct {
	Stamp disk.Stamp
	Blob  git.Hash
	// IsStored is set if the blob is in the vault.
	IsStored bool
}

// lookUp is zero if the file must be read.
func (c stampCache) lookUp(path git.Path, stamp disk.Stamp) stampedBlob {
	if cached := c[path]; cached.Stamp == stamp {
		return cached
	}
	return stampedBlob{}
}

// manifestOf records a file that is not stored as not saved.
func (c stampCache) manifestOf(listing disk.Listing) Manifest {
	files := fromListing(listing)
	for path, entry := range listing {
		switch {
		case entry.Kind != disk.File:
		case c[path].IsStored:
			files[path] = regularFile(entry.Perm, c[path].Blob)
		default:
			files[path] = File{Kind: disk.Opaque}
		}
	}
	return files
}

// An earlier release takes every blob in its own caches for stored, so these have another name.
const stampCachePrefix = "hashes-"

func stampCacheFile(st *storage.Storage) string {
	return filepath.Join(st.Vault.Dir(), stampCachePrefix+st.Repo.WorktreeID())
}

func cacheFiles(st *storage.Storage, prefix string) []string {
	names, _ := fs.Glob(os.DirFS(st.Vault.Dir()), prefix+"*") // the pattern is well formed
	for i, name := range names {
		names[i] = filepath.Join(st.Vault.Dir(), name)
	}
	return names
}

func readStampCache(file string) (cache stampCache) {
	readCache(file, &cache)
	return cache
}

// readCache takes a cache that is missing or damaged for an empty one.
func readCache[V any, Cache ~map[git.Path]V](file string, cache *Cache) {
	content, err := os.ReadFile(file)
	if err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(cache) != nil {
		clear(*cache)
	}
}

func writeCache(file string, cache any) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(cache); err != nil {
		return err
	}
	return alter.WriteFile(file, content.Bytes(), 0o600)
}

// RecheckStampCaches must be called once a blob may have left the vault, or a later save
// would take that blob for stored. The caller holds the storage's lock.
func RecheckStampCaches(ctx context.Context, st *storage.Storage) error {
	for _, file := range cacheFiles(st, stampCachePrefix) {
		if err := recheckStampCache(ctx, st, file); err != nil {
			return RemoveStampCaches(st)
		}
	}
	return removeAll(cacheFiles(st, "stamps-"))
}

func recheckStampCache(ctx context.Context, st *storage.Storage, file string) error {
	cache := readStampCache(file)
	var ids []git.Hash
	for _, cached := range cache {
		if cached.IsStored {
			ids = append(ids, cached.Blob)
		}
	}
	isMissing, err := st.Vault.Missing(ctx, ids)
	if err != nil || len(isMissing) == 0 {
		return err
	}
	maps.DeleteFunc(cache, func(_ git.Path, cached stampedBlob) bool { return isMissing[cached.Blob] })
	return writeCache(file, cache)
}

// RemoveStampCaches does what [RecheckStampCaches] does, with no need of space. The next
// save then reads every file.
func RemoveStampCaches(st *storage.Storage) error {
	return removeAll(append(cacheFiles(st, stampCachePrefix), cacheFiles(st, "stamps-")...))
}

func removeAll(files []string) error {
	var failures []error
	for _, file := range files {
		failures = append(failures, alter.Remove(file))
	}
	return errors.Join(failures...)
}
