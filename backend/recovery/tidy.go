package recovery

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Retention says how many points to keep. Pinned ones, and each worktree's
// newest, stay whatever it says.
type Retention struct {
	Age time.Duration
	// Bytes bounds the space that the store does not share with the repository.
	Bytes int64
}

// IsTidyDue reports whether an hour has passed since the last time, or many points have
// been saved since, or git has repacked.
func (u *Upkeep) IsTidyDue() bool {
	marker, err := os.Stat(u.tidiedFile())
	if err != nil {
		return true
	}
	tidied := marker.ModTime()
	if time.Since(tidied) > time.Hour {
		return true
	}

	const many = 250
	ids, _ := u.points.ids() // tidying reports the error
	if len(ids) > many && ids[many].time().After(tidied) {
		return true
	}

	packs, err := os.Stat(filepath.Join(u.st.Repo.CommonDir(), "objects", "pack"))
	return err == nil && !packs.ModTime().Before(tidied)
}

func (u *Upkeep) tidiedFile() string { return filepath.Join(u.st.Vault.Dir(), "tidied") }

// Tidy removes expired points, and frees the space that no point needs. It
// removes nothing while any record cannot be read. The caller holds the queue.
func (u *Upkeep) Tidy(ctx context.Context, keep Retention) error {
	if _, err := os.Stat(u.st.Vault.Dir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := u.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.WriteFile(u.tidiedFile(), nil, 0o600); err != nil {
		return err
	}

	expendable, err := u.expendable(keep.Age)
	if err != nil {
		return err
	}
	expendable, crowded := thin(expendable, time.Now())
	if err := u.removePoints(crowded); err != nil {
		return err
	}
	size, err := u.Size(ctx)
	if err != nil {
		return err
	}

	expired, young := splitByAge(expendable, keep.Age)
	needsRoom := size > keep.Bytes && len(young) > 0
	if len(expired) == 0 && !needsRoom && !u.isWorthCompacting(size) {
		return nil
	}
	if err := u.removePoints(expired); err != nil {
		return err
	}
	return u.compactTo(ctx, keep.Bytes, young)
}

// isWorthCompacting reports whether the store has more than doubled since the last time.
func (u *Upkeep) isWorthCompacting(size int64) bool {
	const slack = 1 << 20
	return size > 2*u.compactedSize()+slack
}

// compactTo compacts, and removes as many of the expendable points as it takes to fit a
// limit. Points share their content, so only compacting tells what removing some frees.
func (u *Upkeep) compactTo(ctx context.Context, limit int64, expendable []Point) error {
	expendable = automaticFirst(expendable)
	for {
		size, err := u.compact(ctx)
		if err != nil || size <= limit || len(expendable) == 0 {
			return err
		}
		count := max(1, len(expendable)/4)
		if err := u.removePoints(expendable[:count]); err != nil {
			return err
		}
		expendable = expendable[count:]
	}
}

func (u *Upkeep) removePoints(points []Point) error {
	for _, point := range points {
		if err := u.remove(point.ID); err != nil {
			return err
		}
	}
	return nil
}

// expendable lists the points that may expire, oldest first.
func (u *Upkeep) expendable(age time.Duration) ([]Point, error) {
	var points []Point
	isKept := map[ID]bool{}
	hasNewest := map[string]bool{}
	for point, err := range u.points.all() {
		if err != nil {
			return nil, err
		}
		points = append(points, point)
		if point.Pinned {
			isKept[point.ID] = true
		}
		if point.Loss != nil || hasNewest[point.Worktree] {
			continue
		}
		// A worktree's newest point expires only once the worktree has gone.
		hasNewest[point.Worktree] = true
		if !point.IsOfVanished() || time.Since(point.Time) < age {
			isKept[point.ID] = true
		}
	}

	// An operation's points stay or go together.
	rootOf := map[ID]ID{}
	for entry, err := range u.journal.entries.all() {
		if err != nil {
			return nil, err
		}
		rootOf[entry.ID] = entry.Root()
		if isKept[entry.ID] {
			isKept[entry.Root()] = true
		}
	}
	slices.Reverse(points)
	return slices.DeleteFunc(points, func(point Point) bool { return isKept[point.ID] || isKept[rootOf[point.ID]] }), nil
}

// thin picks out the automatic points that are too close to a newer point for their age.
// All of the last hour stay, then one in each 10 minutes for a day, then one an hour.
// It takes points oldest first, and keeps them so.
func thin(points []Point, now time.Time) (kept, crowded []Point) {
	type slot struct {
		worktree string
		start    time.Time
	}
	isFilled := map[slot]bool{}
	for _, point := range slices.Backward(points) {
		age := now.Sub(point.Time)
		width := 10 * time.Minute
		if age > 24*time.Hour {
			width = time.Hour
		}
		in := slot{worktree: point.Worktree, start: point.Time.Truncate(width)}
		if point.Automatic && age > time.Hour && isFilled[in] {
			crowded = append(crowded, point)
			continue
		}
		isFilled[in] = true
		kept = append(kept, point)
	}
	slices.Reverse(kept)
	return kept, crowded
}

// splitByAge takes points oldest first.
func splitByAge(points []Point, age time.Duration) (expired, young []Point) {
	for i, point := range points {
		if time.Since(point.Time) < age {
			return points[:i], points[i:]
		}
	}
	return points, nil
}

// automaticFirst is the order in which points go for lack of space: those that someone
// has a use for go last.
func automaticFirst(points []Point) []Point {
	var automatic, others []Point
	for _, point := range points {
		if point.Automatic {
			automatic = append(automatic, point)
		} else {
			others = append(others, point)
		}
	}
	return append(automatic, others...)
}
