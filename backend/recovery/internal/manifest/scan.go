package manifest

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/ignored"
	"belay/backend/recovery/internal/storage"
)

// WorktreeScan is a worktree's files, before any of them is read.
type WorktreeScan struct {
	// OnlyTracked is set for a home folder, whose other files are no part of the project.
	OnlyTracked bool

	st      *storage.Storage
	rules   storage.Rules
	started time.Time
	// listing has the tracked and unignored files, and ignored those of the others that are saved.
	listing, ignored disk.Listing
	untracked        git.PathSet
	stamps           stampCache
	// atRisk are saved with all that is inside them, however large, and even if ignored.
	atRisk git.PathSet
	// inLFS are as Git LFS checked them out, so it can do that again.
	inLFS git.PathSet
}

// ScanWorktree finds the files that a point is to hold, and the paths at risk.
func ScanWorktree(ctx context.Context, st *storage.Storage, atRisk []git.Path) (*WorktreeScan, error) {
	scan := &WorktreeScan{
		OnlyTracked: st.Repo.IsHome(),
		st:          st,
		rules:       st.Rules(),
		started:     time.Now(),
		atRisk:      git.NewPathSet(atRisk),
	}
	var reads errgroup.Group
	reads.Go(func() error { return scan.listFiles(ctx, atRisk) })
	reads.Go(func() error { return scan.listIgnored(ctx) })
	reads.Go(func() error {
		scan.stamps = readStampCache(stampCacheFile(st))
		inLFS, err := st.Repo.UntouchedLFSFiles(ctx)
		scan.inLFS = git.NewPathSet(inLFS)
		return err
	})
	return scan, reads.Wait()
}

func (s *WorktreeScan) listFiles(ctx context.Context, atRisk []git.Path) (err error) {
	var tracked, untracked []git.Path
	if s.OnlyTracked {
		tracked, err = s.st.Repo.TrackedFiles(ctx)
	} else {
		tracked, untracked, err = s.st.Repo.FilesByKind(ctx)
	}
	if err != nil {
		return err
	}
	s.untracked = git.NewPathSet(untracked)
	s.listing, err = disk.Scan(s.st.Repo.Root(), slices.Concat(tracked, untracked), atRisk)
	return err
}

func (s *WorktreeScan) listIgnored(ctx context.Context) error {
	if s.OnlyTracked {
		return nil
	}
	survey, err := ignored.Find(ctx, s.st.Repo, s.rules)
	if err != nil {
		return err
	}
	s.ignored, err = disk.Scan(s.st.Repo.Root(), survey.Files, nil)
	return err
}

// regularFiles yields those of both listings, each once.
func (s *WorktreeScan) regularFiles(yield func(git.Path, disk.Stamp) bool) {
	for path, entry := range s.listing {
		if entry.Kind == disk.File && !yield(path, entry.Stamp) {
			return
		}
	}
	for path, entry := range s.ignored {
		if entry.Kind == disk.File && s.listing[path].Kind != disk.File && !yield(path, entry.Stamp) {
			return
		}
	}
}

func (s *WorktreeScan) isIgnored(path git.Path) bool { return s.listing[path].Kind == "" }

// RecheckStamps is [RecheckStampCaches] for a scan that has read its cache already.
func (s *WorktreeScan) RecheckStamps(ctx context.Context) error {
	err := RecheckStampCaches(ctx, s.st)
	s.stamps = readStampCache(stampCacheFile(s.st))
	return err
}
