package recovery

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/disk"
	"belay/backend/git"
	"belay/backend/git/vault"
)

// maxFileSize is the size past which a file is saved only when it is at risk.
const maxFileSize = 50 << 20

// saveWorktree stores every tracked or unignored file, and the paths at risk.
//
// It reads the files themselves instead of asking git which have changed. A
// file can look clean to git and still differ from what a checkout would write:
// under autocrlf, a filter, or assume-unchanged.
func (s *Store) saveWorktree(ctx context.Context, atRisk []git.Path) (files manifest, skipped []git.Path, err error) {
	paths, err := s.repo.Files(ctx)
	if err != nil {
		return nil, nil, err
	}
	inLFS, err := s.repo.UntouchedLFSFiles(ctx)
	if err != nil {
		return nil, nil, err
	}
	root, started := s.repo.Root(), time.Now()
	listing, err := disk.Scan(root, paths, atRisk)
	if err != nil {
		return nil, nil, err
	}

	known := s.readStampCache()
	isAtRisk, isInLFS := git.NewPathSet(atRisk), git.NewPathSet(inLFS)
	files = manifestOf(listing)
	for path, entry := range listing {
		switch cached := known[path]; {
		case entry.Kind != disk.File:
		case cached.Blob != "" && cached.Stamp == entry.Stamp:
			files[path] = File{Kind: disk.File, Perm: entry.Perm, Content: string(cached.Blob)}
		case path.Within(isAtRisk):
		case isInLFS[path]:
			files[path] = File{Kind: disk.Opaque}
		case entry.Stamp.Size > maxFileSize, isForbidden(root, path):
			files[path], skipped = File{Kind: disk.Opaque}, append(skipped, path)
		}
	}
	if err := s.saveContent(ctx, root, files); err != nil {
		return nil, nil, err
	}

	settled := stampCache{}
	for path, file := range files {
		if stamp := listing[path].Stamp; file.Kind == disk.File && stamp.SettledBy(started) {
			settled[path] = stampedBlob{Stamp: stamp, Blob: git.Hash(file.Content)}
		}
	}
	if maps.Equal(settled, known) {
		return files, skipped, nil
	}
	return files, skipped, s.writeStampCache(settled)
}

// saveFolder stores the given paths of root, with all that is inside them.
func (s *Store) saveFolder(ctx context.Context, root string, paths []git.Path) (manifest, error) {
	listing, err := disk.Scan(root, nil, paths)
	if err != nil {
		return nil, err
	}
	files := manifestOf(listing)
	return files, s.saveContent(ctx, root, files)
}

// manifestOf leaves the content of each regular file to be filled in.
func manifestOf(listing disk.Listing) manifest {
	files := make(manifest, len(listing))
	for path, entry := range listing {
		files[path] = File{Kind: entry.Kind, Perm: entry.Perm, Content: entry.Target}
	}
	return files
}

// saveContent stores each regular file that has no content yet.
func (s *Store) saveContent(ctx context.Context, root string, files manifest) error {
	var paths []git.Path
	var sources []vault.Source
	for path, file := range files {
		if file.Kind == disk.File && file.Content == "" {
			paths = append(paths, path)
			sources = append(sources, func() (io.ReadCloser, int64, error) { return disk.Open(root, path) })
		}
	}
	ids, err := s.vault.Put(ctx, sources)
	if err != nil {
		return err
	}
	for i, path := range paths {
		files[path] = File{Kind: disk.File, Perm: files[path].Perm, Content: string(ids[i])}
	}
	return nil
}

func isForbidden(root string, path git.Path) bool {
	file, _, err := disk.Open(root, path)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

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

func (s *Store) writeStampCache(cache stampCache) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(cache); err != nil {
		return err
	}
	return atomicwriter.WriteFile(s.stampCacheFile(), content.Bytes(), 0o600)
}
