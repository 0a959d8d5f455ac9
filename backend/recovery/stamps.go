package recovery

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// stampCache spares reading a file again while its stamp is the same. Every
// blob in it is in the vault. It can be deleted at any time.
type stampCache map[git.Path]stampedBlob

type stampedBlob struct {
	Stamp disk.Stamp
	Blob  git.Hash
}

const stampCachePrefix = "stamps-"

func (s *Store) stampCacheFile() string {
	return filepath.Join(s.vault.Dir(), stampCachePrefix+s.repo.WorktreeID())
}

func (s *Store) readStampCache() (cache stampCache) {
	content, err := os.ReadFile(s.stampCacheFile())
	if err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(&cache) != nil {
		return nil
	}
	return cache
}

// updateStampCache waits until reading the files that it lacks would cost more than
// writing it again. An old stamp never matches, so it does no harm.
func (s *Store) updateStampCache(found survey, files manifest) error {
	const perFile, worthWriting = 16 << 10, 256 << 10
	isSettled := func(path git.Path) bool {
		return files[path].Kind == disk.File && found.listing[path].Stamp.SettledBy(found.started)
	}
	var unknown int64
	for path, entry := range found.listing {
		if found.known[path].Stamp != entry.Stamp && isSettled(path) {
			unknown += perFile + entry.Stamp.Size
		}
	}
	if unknown < worthWriting {
		return nil
	}
	settled := make(stampCache, len(files))
	for path, file := range files {
		if isSettled(path) {
			settled[path] = stampedBlob{Stamp: found.listing[path].Stamp, Blob: git.Hash(file.Content)}
		}
	}
	return s.writeStampCache(settled)
}

func (s *Store) writeStampCache(cache stampCache) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(cache); err != nil {
		return err
	}
	return atomicwriter.WriteFile(s.stampCacheFile(), content.Bytes(), 0o600)
}
