package recovery

import (
	"time"

	"belay/backend/git"
)

// Coverage is what a worktree's points say of how it is protected.
type Coverage struct {
	// Latest is zero if it has no point.
	Latest time.Time `json:"latest,omitzero" ts_type:"string"`
	// Skipped names the first few files that its latest point lacks.
	Skipped []git.Path `json:"skipped,omitempty"`
	// Losses are those of any worktree that the user has not dealt with. One that
	// happened outside Belay is left out after a day.
	Losses []Moment `json:"losses"`
}

// Coverage reads only the points of the last day, or the recent ones if those are more.
func (t *Timeline) Coverage() Coverage {
	newest := t.points.newest(onlyWorktree(t.st.Repo.WorktreeID()))
	coverage := Coverage{Latest: newest.Time, Skipped: newest.Snapshot.Skipped, Losses: []Moment{}}
	seen := 0
	for point, err := range t.points.all() {
		seen++
		if err != nil {
			continue
		}
		if point.isOverADayOld() && seen > recentPoints {
			break
		}
		if t.needsNotice(point) {
			coverage.Losses = append(coverage.Losses, t.Describe(point))
		}
	}
	return coverage
}

// needsNotice reports whether a point has a loss that the user is still to be told of.
func (t *Timeline) needsNotice(point Point) bool {
	switch {
	case point.Loss == nil, point.Loss.Dismissed:
		return false
	case point.Loss.During == nil && point.isOverADayOld():
		return false
	case point.Loss.Folder:
		return point.isOfVanished(t.st.Repo) // otherwise the folder is back
	}
	return true
}

func (p Point) isOverADayOld() bool { return time.Since(p.Time) > 24*time.Hour }
