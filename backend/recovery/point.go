package recovery

import (
	"path/filepath"
	"time"

	"belay/backend/git"
	"belay/backend/recovery/author"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/loss"
)

// pointVersion is written into every point. Versions 2 and 3 only add fields, so an older
// point reads as one that has none of them. Version 4 has a list of other worktrees where
// there was one. docs/store.md has the details.
const pointVersion = 4

// Point is a saved state of one worktree.
type Point struct {
	Version int       `json:"version"`
	ID      ID        `json:"id"`
	Time    time.Time `json:"time"`
	// Worktree is empty for the main one.
	Worktree string `json:"worktree"`
	Label    string `json:"label"`
	// Pinned keeps it from expiring.
	Pinned bool `json:"pinned,omitempty"`
	// Automatic ones thin out as they age.
	Automatic bool `json:"automatic,omitempty"`
	// Follows is the worktree's state before it, and Edits how it differs, if that is known.
	Follows StateRef    `json:"follows,omitzero"`
	Edits   *loss.Edits `json:"edits,omitempty"`
	// Agent made those edits, or caused the loss.
	Agent *author.Agent `json:"agent,omitempty"`
	// Unchecked is set until it has been checked for losses.
	Unchecked *Unchecked `json:"unchecked,omitempty"`
	// Loss, if set, is what disappeared after the snapshot, and Time is when that
	// was noticed.
	Loss     *loss.Loss        `json:"loss,omitempty"`
	Snapshot snapshot.Snapshot `json:"snapshot"`
}

// StateRef names a stored state. The zero value names none.
type StateRef struct {
	ID ID `json:"id"`
	// IsAfter chooses the state after the point's operation, in place of the point's own.
	IsAfter bool `json:"isAfter,omitempty"`
}

// Unchecked is what a check for losses needs besides [Point.Follows].
type Unchecked struct {
	// Refs is the newest earlier state of any worktree, if what they all share differs.
	Refs StateRef `json:"refs,omitzero"`
}

// isOfVanished reports whether a point is of a linked worktree whose folder has gone. One
// that git has moved is still there.
func (p Point) isOfVanished(repo *git.Repository) bool {
	return p.Snapshot.Registration != nil && repo.LinkedFolder(p.Worktree) == ""
}

// worktreeFilter chooses records by the id of their worktree.
type worktreeFilter func(worktree string) bool

func onlyWorktree(id string) worktreeFilter {
	return func(worktree string) bool { return worktree == id }
}

func anyWorktree(string) bool { return true }

// recentPoints bounds the searches that are made often, since there can be thousands.
const recentPoints = 100

// points is the folder with the points of all worktrees.
type points struct{ records[Point] }

func pointsIn(dir string) points {
	return points{records[Point]{
		dir:     filepath.Join(dir, "points"),
		version: pointVersion,
		migrate: func(point *Point) { point.Version = pointVersion },
	}}
}

// add gives a point its id, and writes it. The caller holds the storage's lock.
func (p points) add(point Point) (Point, error) {
	id, err := p.nextID(point.Time)
	if err != nil {
		return Point{}, err
	}
	point.Version = pointVersion
	point.ID = id
	return point, p.write(id, point)
}

// newest passes over the points of losses, whose snapshots are older than their ids. It
// is the zero point if there is none, or a newer record cannot be read.
func (p points) newest(isWanted worktreeFilter) Point {
	for point, err := range p.all() {
		if err != nil {
			break
		}
		if point.Loss == nil && isWanted(point.Worktree) {
			return point
		}
	}
	return Point{}
}

// newestPoints are what a new point is compared with.
type newestPoints struct {
	// own is of the same worktree, and ofAny of whichever was saved last.
	own, ofAny Point
}

func (p points) newestFor(worktree string) newestPoints {
	ofAny := p.newest(anyWorktree)
	if ofAny.Worktree == worktree {
		return newestPoints{own: ofAny, ofAny: ofAny}
	}
	return newestPoints{own: p.newest(onlyWorktree(worktree)), ofAny: ofAny}
}
