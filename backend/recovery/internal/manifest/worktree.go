package manifest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing"
)

// MaxFileSize is the size past which a file is saved only when it is at risk.
const MaxFileSize = 50 << 20

// Urgency says what a save may leave for a later one.
type Urgency struct {
	// Automatic lets a file that is rewritten all the time wait until it is quiet. It also
	// makes a long save stop for another that waits, which may have a newer edit.
	Automatic bool
	// Deadline, if set, is when to stop reading files.
	Deadline time.Time
}

// Saved is a worktree's files once they are stored.
type Saved struct {
	Files, Ignored Manifest
	// Skipped were too large, could not be read, or gave way. They are [disk.Opaque].
	Skipped []git.Path
	// Partial is set if a later save can store some of those although nothing changes.
	Partial bool
	// IsCutShort is set if there was no time to read them all.
	IsCutShort bool
}

// unsaved is a file whose content the vault may lack.
type unsaved struct {
	path  git.Path
	stamp disk.Stamp
	// blob is nil until the file has been read.
	blob   *vault.Blob
	isBulk bool
}

// Save stores the files, those that are small and new first.
//
// It reads the files themselves instead of asking git which have changed. A file can
// look clean to git and still differ from what a checkout would write: under autocrlf,
// a filter, or assume-unchanged.
func (s *WorktreeScan) Save(ctx context.Context, urgency Urgency) (Saved, error) {
	known, waiting := s.sortOut()
	limits := newBudget(s, urgency)
	began := time.Now()
	isLate := false
	for len(waiting) > 0 && !isLate {
		var batch []*unsaved
		batch, waiting = nextBatch(waiting)
		if err := s.saveBatch(ctx, batch, limits, known); err != nil {
			return Saved{}, err
		}
		const ownTurn = 300 * time.Millisecond
		isAwaited := urgency.Automatic && time.Since(began) > ownTurn && s.st.IsAwaited()
		isLate = isAwaited || !urgency.Deadline.IsZero() && time.Now().After(urgency.Deadline)
	}

	saved := Saved{
		Files:      known.manifestOf(s.listing),
		Ignored:    known.manifestOf(s.ignored),
		Partial:    len(waiting) > 0 || limits.hasDeferred,
		IsCutShort: len(waiting) > 0,
	}
	for path := range s.regularFiles {
		if !known[path].IsStored && !s.inLFS[path] {
			saved.Skipped = append(saved.Skipped, path)
		}
	}
	return saved, errors.Join(limits.close(), s.updateStampCache(known))
}

// sortOut tells the files that are known to be stored from those that must be looked at.
func (s *WorktreeScan) sortOut() (known stampCache, waiting []*unsaved) {
	known = make(stampCache, len(s.listing))
	for path, stamp := range s.regularFiles {
		cached := s.stamps.lookUp(path, stamp)
		switch {
		case cached.IsStored:
			known[path] = cached
		case path.Within(s.atRisk), !s.inLFS[path] && stamp.Size <= MaxFileSize:
			file := &unsaved{path: path, stamp: stamp}
			if cached.Blob != "" {
				file.blob = &vault.Blob{Source: s.source(path), ID: cached.Blob, Size: stamp.Size}
			}
			waiting = append(waiting, file)
		}
	}
	s.markBulk(waiting)
	slices.SortFunc(waiting, smallAndNewFirst)
	return known, waiting
}

func smallAndNewFirst(a, b *unsaved) int {
	switch {
	case a.isBulk && b.isBulk:
		return cmp.Or(cmp.Compare(a.stamp.Size, b.stamp.Size), cmp.Compare(a.path, b.path))
	case a.isBulk:
		return 1
	case b.isBulk:
		return -1
	}
	return cmp.Compare(b.stamp.Modified, a.stamp.Modified)
}

func (s *WorktreeScan) source(path git.Path) vault.Source {
	return func() (io.ReadCloser, int64, error) { return disk.Open(s.st.Repo.Root(), path) }
}

// nextBatch takes about a quarter of a second's work. Bulk never shares one with small files.
func nextBatch(waiting []*unsaved) (batch, rest []*unsaved) {
	const maxBytes, maxFiles = 8 << 20, 2000
	var bytes int64
	count := 0
	for count < min(len(waiting), maxFiles) && bytes < maxBytes && waiting[count].isBulk == waiting[0].isBulk {
		bytes += waiting[count].stamp.Size
		count++
	}
	return waiting[:count], waiting[count:]
}

// saveBatch adds what it learns of each file to known.
func (s *WorktreeScan) saveBatch(ctx context.Context, batch []*unsaved, limits *budget, known stampCache) error {
	if err := s.hash(ctx, batch); err != nil {
		return err
	}
	batch = slices.DeleteFunc(batch, func(file *unsaved) bool { return file.blob == nil })
	var ids []git.Hash
	for _, file := range batch {
		ids = append(ids, file.blob.ID)
	}
	isMissing, err := s.st.Vault.Missing(ctx, ids)
	if err != nil {
		return err
	}

	var admitted []*vault.Blob
	isRefused := git.PathSet{}
	for _, file := range batch {
		if !isMissing[file.blob.ID] {
			continue
		}
		isAdmitted, err := limits.admit(ctx, file)
		if err != nil {
			return err
		}
		if isAdmitted {
			admitted = append(admitted, file.blob)
		}
		isRefused[file.path] = !isAdmitted
	}
	if err := s.st.Vault.Store(ctx, admitted); err != nil {
		return err
	}
	for _, file := range batch {
		known[file.path] = stampedBlob{Stamp: file.stamp, Blob: file.blob.ID, IsStored: !isRefused[file.path]}
	}
	return nil
}

// hash gives no blob to a file that cannot be read, unless it is at risk. That includes
// one which a program keeps to itself, as a database does on Windows.
func (s *WorktreeScan) hash(ctx context.Context, batch []*unsaved) error {
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range batch {
		if file.blob != nil {
			continue
		}
		reading.Go(func() error {
			blob, err := s.st.Vault.Hash(ctx, s.source(file.path))
			isUnreadable := errors.Is(err, fs.ErrPermission) || sharing.IsHeld(err)
			if isUnreadable && !file.path.Within(s.atRisk) {
				return nil
			}
			file.blob = blob
			return err
		})
	}
	return reading.Wait()
}

// updateStampCache waits until reading the files that the cache lacks would cost more
// than writing it again. An old stamp never matches, so it does no harm.
func (s *WorktreeScan) updateStampCache(known stampCache) error {
	// Both are in bytes read.
	const (
		costOfOpening = 16 << 10
		costOfWriting = 256 << 10
	)
	var costOfReading int64
	for path, file := range known {
		switch {
		case !file.Stamp.SettledBy(s.started):
			delete(known, path)
		case s.stamps[path] != file:
			costOfReading += costOfOpening + file.Stamp.Size
		}
	}
	if costOfReading < costOfWriting {
		return nil
	}
	return writeCache(stampCacheFile(s.st), known)
}
