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
	// Losses are those of any worktree, of the last day, that the user has not dealt with.
	Losses []Moment `json:"losses"`
}

// Coverage reads only the recent records.
func (s *Store) Coverage() Coverage {
	newest := s.newest(isOf(s.repo.WorktreeID()))
	state := Coverage{Latest: newest.Time, Skipped: newest.Snapshot.Skipped, Losses: []Moment{}}
	for point, err := range s.points.all() {
		if err == nil && time.Since(point.Time) > 24*time.Hour {
			break
		}
		if loss := point.Loss; loss != nil && !loss.Dismissed && (!loss.Folder || point.IsOfVanished()) {
			state.Losses = append(state.Losses, s.Describe(point))
		}
	}
	return state
}
