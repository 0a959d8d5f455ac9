package recovery

import (
	"context"
	"errors"
	"slices"
)

// Delete removes points, each with all the others of its operation, and frees their
// space. The caller holds the queue.
func (u *Upkeep) Delete(ctx context.Context, ids []ID) error {
	return u.alone(ctx, func() error {
		if err := u.locked(ctx, func() error { return u.deleteRecords(ids) }); err != nil {
			return err
		}
		_, err := u.compact(ctx)
		return err
	})
}

func (u *Upkeep) deleteRecords(ids []ID) error {
	doomed := slices.Clone(ids)
	undone := undoneEntries{}
	for _, id := range ids {
		if _, err := u.points.read(id); errors.Is(err, ErrUnknownPoint) {
			return err
		}
		entry, err := u.journal.Entry(id)
		if err != nil {
			continue // it has no operation, or is damaged and goes as it is
		}
		others, err := u.journal.everyIDOf(entry.Root())
		if err != nil {
			return err
		}
		doomed = append(doomed, others...)
		if err := u.checkHasEnded(entry); err != nil {
			return err
		}
		if entry.Undoes != "" {
			undone.note(entry)
		}
	}

	return errors.Join(u.remove(doomed...), u.removeUndoneEntries(undone))
}

// checkHasEnded refuses if an entry's operation is running, or waits for the user.
func (u *Upkeep) checkHasEnded(entry Entry) error {
	latest, err := u.journal.latest(onlyWorktree(entry.Worktree))
	if err != nil {
		return err
	}
	isUnderWay := latest.Outcome == Running || latest.Outcome == Sending || latest.Outcome == Stopped
	if isUnderWay && latest.Root() == entry.Root() {
		return ErrPointInUse
	}
	return nil
}

// removeUndoneEntries is for what the deleted undos took back. With its undo forgotten,
// an operation would be offered to Undo again. Its points stay.
func (u *Upkeep) removeUndoneEntries(undone undoneEntries) error {
	var failures []error
	for entry, err := range u.journal.entries.all() {
		if err == nil && undone.covers(entry) {
			failures = append(failures, u.journal.entries.remove(entry.ID))
		}
	}
	return errors.Join(failures...)
}
