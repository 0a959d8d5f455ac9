package recovery

import (
	"context"

	"belay/backend/recovery/internal/storage"
)

// CopyFrom gives a new store all the points of another, whose objects it links where it can.
func (s *Store) CopyFrom(ctx context.Context, other *Store) error {
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.st.Vault.Hold([]string{other.ObjectDir()}); err != nil {
		return err
	}
	// Commits that lack a purged file can have come with them.
	if err := s.st.Mark(storage.HistoryPurged); err != nil {
		return err
	}
	points, err := other.points.ids()
	if err != nil {
		return err
	}
	entries, err := other.Journal.entries.ids()
	if err != nil {
		return err
	}
	if err := other.points.copyTo(s.points.records, points); err != nil {
		return err
	}
	return other.Journal.entries.copyTo(s.Journal.entries, entries)
}
