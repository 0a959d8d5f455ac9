package recovery

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Retention says how many points to keep. Pinned ones, and each worktree's
// newest, stay whatever it says.
type Retention struct {
	Age time.Duration
	// Bytes bounds the space that the store does not share with the repository.
	Bytes int64
}

// IsTidyDue reports whether an hour has passed since the last time, or anything has
// happened since that can make the store large.
func (u *Upkeep) IsTidyDue(ctx context.Context) bool {
	tidied := u.st.LastTime(storage.Tidied)
	if time.Since(tidied) > time.Hour {
		return true
	}

	const many = 250
	ids, _ := u.points.ids() // tidying reports the error
	if len(ids) > many && ids[many].time().After(tidied) {
		return true
	}
	packs, err := os.Stat(filepath.Join(u.st.Repo.CommonDir(), "objects", "pack"))
	if err == nil && !packs.ModTime().Before(tidied) {
		return true // git has repacked
	}
	if u.st.Spare().ForWork < 0 {
		return time.Since(tidied) > 5*time.Minute
	}
	if len(ids) == 0 || ids[0].time().Before(tidied) && u.st.LastTime(storage.Crowded).Before(tidied) {
		return false
	}

	// Tidying again cannot help a store that has hardly grown since it was compacted.
	limit := u.st.Rules().Cap
	size, _ := u.Size(ctx)
	isTight := size > limit || u.st.LastTime(storage.Crowded).After(tidied)
	return isTight && size > u.compactedSize()+limit/16
}

// IsTidyOverdue is [Upkeep.IsTidyDue] for a caller who must start a process for it. A store that
// is young and has room can wait.
func (u *Upkeep) IsTidyOverdue(ctx context.Context) bool {
	ids, _ := u.points.ids() // tidying reports the error
	isOld := len(ids) > 0 && time.Since(ids[len(ids)-1].time()) > time.Hour
	return (isOld || !u.st.LastTime(storage.Crowded).IsZero()) && u.IsTidyDue(ctx)
}

// Tidy removes expired points, and frees the space that no point needs. It
// removes nothing while any record cannot be read. The caller holds the queue.
func (u *Upkeep) Tidy(ctx context.Context, keep Retention) error {
	if _, err := os.Stat(u.st.Vault.Dir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return u.alone(ctx, func() error { return u.tidy(ctx, keep) })
}

func (u *Upkeep) tidy(ctx context.Context, keep Retention) error {
	isCrowded := u.st.LastTime(storage.Crowded).After(u.st.LastTime(storage.Tidied))
	_ = u.st.Mark(storage.Tidied) // a full disk refuses, and needs this most
	defer func() {
		if ctx.Err() != nil {
			u.st.Unmark(storage.Tidied)
		}
	}()
	u.st.RemoveAbandonedFolders()
	if err := u.heal(ctx); err != nil {
		return err
	}
	young, hasExpired, err := u.expire(ctx, keep.Age)
	if err != nil {
		return err
	}
	size, err := u.Size(ctx)
	if err != nil {
		return err
	}

	isTight := size > keep.Bytes || isCrowded || u.st.Spare().ForWork < 0
	if !hasExpired && !isTight && !u.isWorthCompacting(size) {
		return nil
	}
	if size, err = u.compact(ctx); err != nil || !isTight {
		return err
	}
	return u.makeRoom(ctx, size, keep.Bytes, young)
}

// heal turns copies into links again, and once a day looks for damage that no save can notice.
func (u *Upkeep) heal(ctx context.Context) error {
	folders, err := u.st.Repo.ObjectFolders(ctx)
	if err != nil {
		return err
	}
	if err := u.st.Vault.Relink(folders); err != nil {
		return err
	}
	inspected := u.st.LastTime(storage.Inspected)
	if time.Since(inspected) < 24*time.Hour {
		return nil
	}
	_ = u.st.Mark(storage.Inspected) // else it is done again
	if inspected.IsZero() {
		return nil
	}
	found, err := u.st.Vault.InspectAll(ctx, folders)
	if err != nil || !found.FoundDamage() {
		return err
	}
	return u.locked(ctx, func() error {
		return errors.Join(u.st.Vault.Discard(ctx, found), manifest.RecheckStampCaches(ctx, u.st))
	})
}

// expire thins out the points and removes the old ones. It returns those that are left and
// may still go for lack of space, oldest first.
func (u *Upkeep) expire(ctx context.Context, age time.Duration) (young []Point, hasExpired bool, _ error) {
	all, expendable, err := u.expendable(age)
	if err != nil {
		return nil, false, err
	}
	expendable, crowded := thin(expendable, lastOfTheirAuthors(all), time.Now())
	if err := u.skipOver(ctx, crowded, all); err != nil {
		return nil, false, err
	}
	expired, young := splitByAge(expendable, age)
	return young, len(expired) > 0, u.removePoints(ctx, slices.Concat(crowded, expired))
}

// isWorthCompacting reports whether the store has more than doubled since the last time.
func (u *Upkeep) isWorthCompacting(size int64) bool {
	const slack = 1 << 20
	return size > 2*u.compactedSize()+slack
}

// makeRoom lets bulk give way first. Only then does it remove points, and none in vain: if
// the points that must stay fill the limit by themselves, the others still get a quarter of it.
func (u *Upkeep) makeRoom(ctx context.Context, size, limit int64, expendable []Point) error {
	isExpendable := map[ID]bool{}
	for _, point := range expendable {
		isExpendable[point.ID] = true
	}
	excess := max(size-limit/2, -u.st.Spare().ForBulk)
	shed, err := u.shedBulk(ctx, excess, isExpendable)
	if err == nil && shed.hasStripped {
		size, err = u.compact(ctx)
	}
	if err != nil || size <= limit {
		return err
	}

	needed, err := u.neededBy(ctx, func(state stored) bool { return !isExpendable[state.point.ID] })
	if err != nil {
		return err
	}
	costs, err := u.costs(ctx, needed)
	if err != nil {
		return err
	}
	return u.removeUntil(ctx, size, max(limit, total(costs)+limit/4), inOrderOfLoss(expendable, shed.holders))
}

// removeUntil takes a few points at a time. They share their content, so only compacting
// tells what removing some frees.
func (u *Upkeep) removeUntil(ctx context.Context, size, limit int64, ranks [][]Point) (err error) {
	for _, points := range ranks {
		for size > limit && len(points) > 0 {
			count := max(1, len(points)/4)
			if err := u.removePoints(ctx, points[:count]); err != nil {
				return err
			}
			points = points[count:]
			if size, err = u.compact(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// removePoints spares one that has been pinned or named since it was read.
func (u *Upkeep) removePoints(ctx context.Context, points []Point) error {
	if len(points) == 0 {
		return nil
	}
	return u.locked(ctx, func() error {
		var ids []ID
		for _, point := range points {
			if now, err := u.points.read(point.ID); err == nil && !now.Pinned && now.Label == point.Label {
				ids = append(ids, point.ID)
			}
		}
		return u.remove(ids...)
	})
}

// inOrderOfLoss ranks points for going for lack of space: first those that need bulk, and
// last those that someone has a use for.
func inOrderOfLoss(points []Point, needsBulk map[ID]bool) [][]Point {
	var holders, automatic, others []Point
	for _, point := range points {
		switch {
		case needsBulk[point.ID]:
			holders = append(holders, point)
		case point.Automatic:
			automatic = append(automatic, point)
		default:
			others = append(others, point)
		}
	}
	return [][]Point{holders, automatic, others}
}
