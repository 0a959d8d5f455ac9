package recovery

import (
	"time"

	"belay/backend/git"
)

// Coverage is what a worktree's points say of how it is protected.
type Coverage struct {
	// Latest is zero if it has no point.
	Latest  time.Time  `json:"latest,omitzero" ts_type:"string"`
	Skipped []git.Path `json:"skipped,omitempty"`
	// Losses are those of any worktree that the user has not dealt with. One that
	// happened outside Belay is left out after a day.
	Losses []Moment `json:"losses"`
}

// Coverage reads only the recent records.
func (s *Store) Coverage() Coverage {
	newest := s.newest(isOf(s.repo.WorktreeID()))
	state := Coverage{Latest: newest.Time, Skipped: newest.Snapshot.Skipped, Losses: []Moment{}}
	seen := 0
	for point, err := range s.points.all() {
		isOld := err == nil && time.Since(point.Time) > 24*time.Hour
		if seen++; isOld && seen > recentPoints {
			break
		}
		switch loss := point.Loss; {
		case loss == nil, loss.Dismissed:
		case isOld && loss.During == nil:
		case !loss.Folder || point.IsOfVanished():
			state.Losses = append(state.Losses, s.Describe(point))
		}
	}
	return state
}
