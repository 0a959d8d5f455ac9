package recovery

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"belay/backend/fault"
)

// ErrPointInUse keeps the point of an operation that has not ended.
const ErrPointInUse fault.Code = "point_in_use"

// Delete removes points, each with all the steps of its operation, and frees their
// space. The caller holds the queue.
func (s *Store) Delete(ctx context.Context, ids []ID) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	var undone []ID
	for _, id := range slices.Clone(ids) {
		if _, err := s.points.read(id); errors.Is(err, ErrUnknownPoint) {
			return err
		}
		entry, err := s.journal.read(id)
		if err != nil {
			continue // it has no operation, or is damaged and goes as it is
		}
		steps, err := s.stepsOf(Entry{ID: entry.Root()})
		if err != nil {
			return err
		}
		for _, step := range steps {
			ids = append(ids, step.ID)
		}
		latest, err := s.latest(isOf(entry.Worktree))
		if err != nil || latest.Root() == entry.Root() && slices.Contains([]Outcome{Running, Sending, Stopped}, latest.Outcome) {
			return cmp.Or[error](err, ErrPointInUse)
		}
		undone = append(undone, entry.Undoes)
	}
	for _, id := range ids {
		err = errors.Join(err, s.remove(id))
	}
	// With its undo forgotten, an operation would be offered to Undo again.
	for entry, readErr := range s.journal.all() {
		if readErr == nil && slices.Contains(undone, entry.Root()) {
			err = errors.Join(err, os.Remove(s.journal.file(entry.ID)))
		}
	}
	if err == nil {
		_, err = s.compact(ctx)
	}
	return err
}
