package recovery

import (
	"context"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
)

// Purge takes a file or a folder out of every point, and returns how many had it.
// They record it as skipped, so restoring one leaves it alone. The caller holds
// the queue.
func (u *Upkeep) Purge(ctx context.Context, path git.Path) (int, error) {
	unlock, err := u.st.Lock(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()

	purger := snapshot.NewPurger(u.st, path)
	count, err := u.purgePoints(ctx, purger)
	if err != nil {
		return 0, err
	}
	wasInJournal, err := u.purgeJournal(ctx, purger)
	if err != nil {
		return 0, err
	}
	if count == 0 && !wasInJournal {
		return 0, ErrInNoPoint.With("path", path)
	}

	// To the user, the state after an operation is part of that operation's point.
	count = max(count, 1)
	_, err = u.compact(ctx)
	return count, err
}

func (u *Upkeep) purgePoints(ctx context.Context, purger *snapshot.Purger) (count int, _ error) {
	for point, err := range u.points.all() {
		if err != nil {
			return 0, err
		}
		had, err := purger.Purge(ctx, &point.Snapshot)
		if err != nil {
			return 0, err
		}
		if !had {
			continue
		}
		if point.Loss != nil {
			point.Loss.ForgetFiles(purger.Covers)
		}
		if err := u.points.write(point.ID, point); err != nil {
			return 0, err
		}
		count++
	}
	return count, nil
}

func (u *Upkeep) purgeJournal(ctx context.Context, purger *snapshot.Purger) (anyHad bool, _ error) {
	for entry, err := range u.journal.entries.all() {
		if err != nil {
			return false, err
		}
		if entry.After == nil {
			continue
		}
		had, err := purger.Purge(ctx, entry.After)
		if err != nil {
			return false, err
		}
		if !had {
			continue
		}
		if err := u.journal.entries.write(entry.ID, entry); err != nil {
			return false, err
		}
		anyHad = true
	}
	return anyHad, nil
}
