package manifest

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing"
	"belay/backend/recovery/internal/storage"
)

// MaxFileSize is the size past which a file is saved only when it is at risk.
const MaxFileSize = 50 << 20

// WorktreeScan is a worktree's files, before any of them is read.
type WorktreeScan struct {
	st      *storage.Storage
	started time.Time
	listing disk.Listing
	stamps  stampCache
	// atRisk are saved with all that is inside them, however large, and even if ignored.
	atRisk git.PathSet
	// inLFS are as Git LFS checked them out, so it can do that again.
	inLFS git.PathSet
}

// ScanWorktree finds every tracked or unignored file, and the paths at risk.
func ScanWorktree(ctx context.Context, st *storage.Storage, atRisk []git.Path) (*WorktreeScan, error) {
	scan := &WorktreeScan{st: st, atRisk: git.NewPathSet(atRisk)}

	var decoding sync.WaitGroup
	decoding.Go(func() { scan.stamps = readStampCache(st) })
	paths, err := st.Repo.Files(ctx)
	decoding.Wait()
	if err != nil {
		return nil, err
	}

	inLFS, err := st.Repo.UntouchedLFSFiles(ctx)
	if err != nil {
		return nil, err
	}
	scan.inLFS = git.NewPathSet(inLFS)

	scan.started = time.Now()
	if scan.listing, err = disk.Scan(st.Repo.Root(), paths, atRisk); err != nil {
		return nil, err
	}
	return scan, nil
}

// Save stores the files, and lists those that were too large or could not be read.
//
// It reads the files themselves instead of asking git which have changed. A file can
// look clean to git and still differ from what a checkout would write: under autocrlf,
// a filter, or assume-unchanged.
func (s *WorktreeScan) Save(ctx context.Context) (files Manifest, skipped []git.Path, err error) {
	root := s.st.Repo.Root()
	files = fromListing(s.listing)
	for path, entry := range s.listing {
		if entry.Kind != disk.File {
			continue
		}
		cached := s.stamps.blobOf(path, entry.Stamp)
		switch {
		case cached != "":
			files[path] = regularFile(entry.Perm, cached)
		case path.Within(s.atRisk):
			// None of the exceptions below applies.
		case s.inLFS[path]:
			files[path] = File{Kind: disk.Opaque}
		case entry.Stamp.Size > MaxFileSize, isUnreadable(root, path):
			files[path] = File{Kind: disk.Opaque}
			skipped = append(skipped, path)
		}
	}
	if err := saveContent(ctx, s.st, root, files); err != nil {
		return nil, nil, err
	}
	return files, skipped, s.updateStampCache(files)
}

// isUnreadable includes a file that a program keeps to itself, as a database does on Windows.
func isUnreadable(root string, path git.Path) bool {
	file, _, err := disk.Open(root, path)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission) || sharing.IsHeld(err)
}

// updateStampCache waits until reading the files that the cache lacks would cost more
// than writing it again. An old stamp never matches, so it does no harm.
func (s *WorktreeScan) updateStampCache(files Manifest) error {
	// Both are in bytes read.
	const (
		costOfOpening = 16 << 10
		costOfWriting = 256 << 10
	)
	isSettled := func(path git.Path) bool {
		return files[path].Kind == disk.File && s.listing[path].Stamp.SettledBy(s.started)
	}

	var costOfReading int64
	for path, entry := range s.listing {
		if s.stamps[path].Stamp != entry.Stamp && isSettled(path) {
			costOfReading += costOfOpening + entry.Stamp.Size
		}
	}
	if costOfReading < costOfWriting {
		return nil
	}

	settled := make(stampCache, len(files))
	for path, file := range files {
		if isSettled(path) {
			settled[path] = stampedBlob{Stamp: s.listing[path].Stamp, Blob: git.Hash(file.Content)}
		}
	}
	return writeStampCache(s.st, settled)
}
