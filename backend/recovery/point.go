package recovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"belay/backend/fault"
)

// ErrNotSaved means that a point could not be saved, so nothing may be changed.
const ErrNotSaved fault.Code = "recovery_not_saved"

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
	// Edits is how it differs from the state before it, if that is known.
	Edits *Edits `json:"edits,omitempty"`
	// Loss, if set, is what disappeared after the snapshot, and Time is when that
	// was noticed.
	Loss     *Loss    `json:"loss,omitempty"`
	Snapshot Snapshot `json:"snapshot"`
}

// Save records the worktree as it is now. If nothing has changed since its
// newest point it returns that one, which takes the label if it has none.
func (s *Store) Save(ctx context.Context, label string) (Point, error) {
	return s.save(ctx, Scope{}, func(point Point) (Point, error) {
		point.Label = label
		newest := s.newestPoints()
		own := newest.own
		if !s.isSame(ctx, own.Snapshot, point.Snapshot) || own.Snapshot.Refs != point.Snapshot.Refs {
			return s.addAfterLosses(ctx, point, newest)
		}
		if !own.Automatic && (own.Label != "" || label == "") {
			return own, nil
		}
		own.Label, own.Automatic = label, false
		return own, s.points.write(own.ID, own)
	})
}

// SaveAutomatically is [Store.Save] for a point that nobody asked for by name. It
// adds none for a change to the refs that another worktree's point already has.
func (s *Store) SaveAutomatically(ctx context.Context) (Point, error) {
	return s.save(ctx, Scope{}, func(point Point) (Point, error) {
		point.Automatic = true
		newest := s.newestPoints()
		if newest.ofAny.Snapshot.Refs == point.Snapshot.Refs && s.isSame(ctx, newest.own.Snapshot, point.Snapshot) {
			return newest.own, nil
		}
		return s.addAfterLosses(ctx, point, newest)
	})
}

func isOf(worktree string) func(string) bool { return func(id string) bool { return id == worktree } }

func isOfAny(string) bool { return true }

// newestPoints are what a new point is compared with: this worktree's, and any's.
type newestPoints struct{ own, ofAny Point }

func (s *Store) newestPoints() newestPoints {
	ofAny := s.newest(isOfAny)
	if ofAny.Worktree == s.repo.WorktreeID() {
		return newestPoints{ofAny, ofAny}
	}
	return newestPoints{s.newest(isOf(s.repo.WorktreeID())), ofAny}
}

// newest is the zero point if there is none, or a newer record cannot be read.
func (s *Store) newest(isWanted func(worktree string) bool) Point {
	for point, err := range s.points.all() {
		if err != nil || point.Loss == nil && isWanted(point.Worktree) {
			return point
		}
	}
	return Point{}
}

// save captures a point and passes it to keep, under the store's lock. The paths
// of scope are saved with all that is inside them, however large, and even if
// ignored.
func (s *Store) save(ctx context.Context, scope Scope, keep func(Point) (Point, error)) (point Point, err error) {
	defer func() {
		if err != nil && !errors.Is(err, context.Canceled) {
			err = ErrNotSaved.With().Detailed(err.Error() + "\n" + fault.From(err).Detail)
		}
	}()
	unlock, err := s.lock(ctx)
	if err != nil {
		return Point{}, err
	}
	defer unlock()

	point = Point{Version: pointVersion, Time: time.Now().UTC(), Worktree: s.repo.WorktreeID()}
	if point.Snapshot, err = s.capture(ctx, scope); err != nil {
		return Point{}, err
	}
	return keep(point)
}

func (s *Store) add(point Point) (_ Point, err error) {
	if point.ID, err = s.points.nextID(point.Time); err != nil {
		return Point{}, err
	}
	return point, s.points.write(point.ID, point)
}

// isSame leaves out the refs, which all worktrees share.
func (s *Store) isSame(ctx context.Context, a, b Snapshot) bool {
	if a.Head != b.Head || !a.Roots.born().Equal(b.Roots.born()) || !slices.Equal(a.GitFiles, b.GitFiles) || !slices.Equal(a.Files, b.Files) {
		return false
	}
	if a.Index.Blob == b.Index.Blob {
		return true
	}
	// Even `git status` rewrites the index, to refresh its file times.
	first, firstErr := s.readIndex(ctx, a.Index)
	second, secondErr := s.readIndex(ctx, b.Index)
	return firstErr == nil && secondErr == nil && len(first.Differences(second)) == 0
}

// Point reads one point.
func (s *Store) Point(id ID) (Point, error) { return s.points.read(id) }

// Pin keeps a point from expiring, or lets it expire again.
func (s *Store) Pin(ctx context.Context, id ID, pinned bool) error {
	return change(ctx, s, s.points, id, func(point *Point) { point.Pinned = pinned })
}

func change[T any](ctx context.Context, s *Store, from records[T], id ID, edit func(*T)) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	record, err := from.read(id)
	if err != nil {
		return err
	}
	edit(&record)
	return from.write(id, record)
}

func (p *Point) migrate() { p.Version = pointVersion }
