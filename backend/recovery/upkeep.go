package recovery

import (
	"context"
	"errors"

	"belay/backend/recovery/internal/storage"
)

// Upkeep takes things out of the store for good: points that have expired, and what the
// user asks it to forget. It works on the points of all worktrees, and on their mirror.
type Upkeep struct {
	states
	st     *storage.Storage
	mirror *Mirror
}

// Size returns the space that the store does not share with the repository.
func (u *Upkeep) Size(ctx context.Context) (int64, error) {
	usage, err := u.st.Usage(ctx)
	return usage.Own, err
}

// alone runs one job of upkeep at a time. Points can be saved meanwhile.
func (u *Upkeep) alone(ctx context.Context, job func() error) error {
	unlock, err := u.st.LockJob(ctx, "upkeep")
	if err != nil {
		return err
	}
	defer unlock()
	return job()
}

// locked is for the short parts of a job that write records.
func (u *Upkeep) locked(ctx context.Context, part func() error) error {
	unlock, err := u.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return part()
}

// remove takes out points and their entries. An entry goes first, so that none is ever
// left without its point. The caller holds the storage's lock.
func (u *Upkeep) remove(ids ...ID) error {
	failures := []error{u.mirror.remove(ids)}
	for _, id := range ids {
		err := u.journal.entries.remove(id)
		if err == nil {
			err = u.points.remove(id)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
