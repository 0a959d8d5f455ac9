package recovery

import (
	"context"
	"errors"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
)

// ErrNotSaved means that a point could not be saved, so nothing may be changed.
const ErrNotSaved fault.Code = "recovery_not_saved"

// Point is a saved state of one worktree.
type Point struct {
	Version int       `json:"version"`
	ID      ID        `json:"id"`
	Time    time.Time `json:"time"`
	// Worktree is empty for the main one.
	Worktree string   `json:"worktree"`
	Label    string   `json:"label"`
	Snapshot Snapshot `json:"snapshot"`
}

// Save records the worktree as it is now. The paths at risk are saved with all
// that is inside them, however large, and even if ignored.
func (s *Store) Save(ctx context.Context, label string, atRisk []git.Path) (Point, error) {
	point, err := s.save(ctx, label, atRisk)
	if err != nil && !errors.Is(err, context.Canceled) {
		return Point{}, ErrNotSaved.With().Detailed(err.Error() + "\n" + fault.From(err).Detail)
	}
	return point, err
}

func (s *Store) save(ctx context.Context, label string, atRisk []git.Path) (Point, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return Point{}, err
	}
	defer unlock()
	point := Point{Version: formatVersion, Time: time.Now().UTC(), Worktree: s.repo.WorktreeID(), Label: label}
	if point.Snapshot, err = s.capture(ctx, atRisk); err != nil {
		return Point{}, err
	}
	if point.ID, err = s.points.nextID(point.Time); err != nil {
		return Point{}, err
	}
	return point, s.points.write(point.ID, point)
}

// Point reads one point.
func (s *Store) Point(id ID) (Point, error) { return s.points.read(id) }
