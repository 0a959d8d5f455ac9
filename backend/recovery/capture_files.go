package recovery

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"
	"time"

	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/platform/disk"
)

// maxFileSize is the size past which a file is saved only when it is at risk.
const maxFileSize = 50 << 20

// survey is a worktree's files, before any is read.
type survey struct {
	started time.Time
	listing disk.Listing
	inLFS   []git.Path
	known   stampCache
}

// surveyWorktree finds every tracked or unignored file, and the paths at risk.
func (s *Store) surveyWorktree(ctx context.Context, atRisk []git.Path) (found survey, err error) {
	var decoding sync.WaitGroup
	var known stampCache
	decoding.Go(func() { known = s.readStampCache() })
	paths, err := s.repo.Files(ctx)
	if decoding.Wait(); err != nil {
		return found, err
	}
	if found.inLFS, err = s.repo.UntouchedLFSFiles(ctx); err != nil {
		return found, err
	}
	found.known, found.started = known, time.Now()
	found.listing, err = disk.Scan(s.repo.Root(), paths, atRisk)
	return found, err
}

// saveWorktree reads the files themselves instead of asking git which have changed. A
// file can look clean to git and still differ from what a checkout would write:
// under autocrlf, a filter, or assume-unchanged.
func (s *Store) saveWorktree(ctx context.Context, found survey, atRisk []git.Path) (files manifest, skipped []git.Path, err error) {
	root, listing, known := s.repo.Root(), found.listing, found.known
	isAtRisk, isInLFS := git.NewPathSet(atRisk), git.NewPathSet(found.inLFS)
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

	return files, skipped, s.updateStampCache(found, files)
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
