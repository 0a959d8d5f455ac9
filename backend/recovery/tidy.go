package recovery

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// Retention says how many points to keep. Pinned ones, and each worktree's
// newest, stay whatever it says.
type Retention struct {
	Age time.Duration
	// Bytes bounds the space that the store does not share with the repository.
	Bytes int64
}

// slack is how much the store may grow before compacting it is worth the time.
const slack = 1 << 20

// Size returns the space that the store does not share with the repository.
func (s *Store) Size(ctx context.Context) (int64, error) {
	folders, err := s.repo.ObjectFolders(ctx)
	if err != nil {
		return 0, err
	}
	return s.vault.OwnSize(folders)
}

// Tidy removes expired points, and frees the space that no point needs. It
// removes nothing while any record cannot be read. The caller holds the queue.
func (s *Store) Tidy(ctx context.Context, keep Retention) error {
	if _, err := os.Stat(s.vault.Dir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.WriteFile(s.tidiedFile(), nil, 0o600); err != nil {
		return err
	}

	expendable, err := s.expendable(keep.Age)
	if err != nil {
		return err
	}
	if expendable, err = s.thin(expendable, time.Now()); err != nil {
		return err
	}
	size, err := s.Size(ctx)
	if err != nil {
		return err
	}
	count := slices.IndexFunc(expendable, func(point Point) bool { return time.Since(point.Time) < keep.Age })
	if count < 0 {
		count = len(expendable)
	}
	if count == 0 && size <= 2*s.compactedSize()+slack && (size <= keep.Bytes || len(expendable) == 0) {
		return nil
	}

	// Points share their content, so only compacting tells what removing one frees.
	for {
		for _, point := range expendable[:count] {
			if err := s.remove(point.ID); err != nil {
				return err
			}
		}
		expendable = expendable[count:]
		if size, err = s.compact(ctx); err != nil || size <= keep.Bytes || len(expendable) == 0 {
			return err
		}
		// For lack of space, automatic points go before those that someone has a use for.
		slices.SortStableFunc(expendable, func(a, b Point) int { return cmp.Compare(a.rank(), b.rank()) })
		count = max(1, len(expendable)/4)
	}
}

// IsTidyDue reports whether an hour has passed since the last time, or git has
// repacked since, or many points have been saved.
func (s *Store) IsTidyDue() bool {
	tidied, err := os.Stat(s.tidiedFile())
	if err != nil || time.Since(tidied.ModTime()) > time.Hour {
		return true
	}
	const many = 250
	if ids, _ := s.points.ids(); len(ids) > many && ids[many].time().After(tidied.ModTime()) { // tidying reports an error
		return true
	}
	packs, err := os.Stat(filepath.Join(s.repo.CommonDir(), "objects", "pack"))
	return err == nil && !packs.ModTime().Before(tidied.ModTime())
}

func (s *Store) tidiedFile() string { return filepath.Join(s.vault.Dir(), "tidied") }

// thin removes automatic points as they age, and returns the others, oldest first.
// All of the last hour stay, then one in each 10 minutes for a day, then one an hour.
func (s *Store) thin(points []Point, now time.Time) (kept []Point, err error) {
	type slot struct {
		worktree string
		start    time.Time
	}
	taken := map[slot]bool{}
	for _, point := range slices.Backward(points) {
		age, in := now.Sub(point.Time), slot{point.Worktree, point.Time.Truncate(10 * time.Minute)}
		if age > 24*time.Hour {
			in.start = point.Time.Truncate(time.Hour)
		}
		if point.Automatic && age > time.Hour && taken[in] {
			err = errors.Join(err, s.remove(point.ID))
			continue
		}
		taken[in], kept = true, append(kept, point)
	}
	slices.Reverse(kept)
	return kept, err
}

// expendable lists the points that may expire, oldest first.
func (s *Store) expendable(age time.Duration) ([]Point, error) {
	var points []Point
	kept, hasNewest := map[ID]bool{}, map[string]bool{}
	for point, err := range s.points.all() {
		if err != nil {
			return nil, err
		}
		if kept[point.ID] = point.Pinned; point.Loss == nil && !hasNewest[point.Worktree] {
			kept[point.ID], hasNewest[point.Worktree] = point.Pinned || !point.IsOfVanished() || time.Since(point.Time) < age, true
		}
		points = append(points, point)
	}

	// An operation's steps stay or go together.
	roots := map[ID]ID{}
	for entry, err := range s.journal.all() {
		if err != nil {
			return nil, err
		}
		roots[entry.ID] = entry.Root()
		kept[entry.Root()] = kept[entry.Root()] || kept[entry.ID]
	}
	slices.Reverse(points)
	return slices.DeleteFunc(points, func(point Point) bool { return kept[point.ID] || kept[roots[point.ID]] }), nil
}

func (p Point) rank() int {
	if p.Automatic {
		return 0
	}
	return 1
}

func (s *Store) compact(ctx context.Context) (size int64, err error) {
	needed, err := s.neededByAll(ctx)
	if err != nil {
		return 0, err
	}
	folders, err := s.repo.ObjectFolders(ctx)
	if err != nil {
		return 0, err
	}
	caches, _ := fs.Glob(os.DirFS(s.vault.Dir()), stampCachePrefix+"*") // the pattern is well formed
	for _, cache := range caches {
		if err := os.Remove(filepath.Join(s.vault.Dir(), cache)); err != nil {
			return 0, err
		}
	}
	if err := s.vault.Compact(ctx, folders, needed); err != nil {
		return 0, err
	}
	if size, err = s.vault.OwnSize(folders); err != nil {
		return 0, err
	}
	return size, os.WriteFile(s.compactedSizeFile(), strconv.AppendInt(nil, size, 10), 0o600)
}

func (s *Store) compactedSizeFile() string { return filepath.Join(s.vault.Dir(), "compacted-size") }

// compactedSize is zero if it is not known.
func (s *Store) compactedSize() int64 {
	text, _ := os.ReadFile(s.compactedSizeFile())
	size, _ := strconv.ParseInt(string(text), 10, 64)
	return size
}
