// Package recovery is the store of a repository's recovery points.
//
// A [Point] is a snapshot of one worktree, with an id and a time. The [Journal] adds an
// [Entry] for each operation, with the snapshot after it. Whenever the store adds
// either, it asks package loss whether work has disappeared, and keeps the state before
// that as a point of its own. Package restore leads back to what is stored here.
//
// Every write to points, entries or objects is made under one file lock, which is not the
// queue's. Reads take no lock, since each record is replaced whole.
package recovery

import (
	"context"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Scope is what an operation may change, and so all that undoing it may touch.
type Scope = snapshot.Scope

// LinkedScope is a worktree that an operation makes or removes.
type LinkedScope = snapshot.LinkedScope

// Store records points and operations for one worktree of a repository. It is safe for
// concurrent use, by several processes too.
type Store struct {
	Journal  *Journal
	Timeline *Timeline
	Pending  *PendingFile
	Upkeep   *Upkeep

	st     *storage.Storage
	points points
	losses lossRecorder
}

// Dir is the folder that holds all that Belay keeps about a repository.
func Dir(repo *git.Repository) string { return storage.Dir(repo) }

// NewStore writes nothing until the first point is saved.
func NewStore(repo *git.Repository) *Store {
	st := storage.Of(repo)
	points := pointsIn(Dir(repo))
	journal := journalIn(Dir(repo), repo.WorktreeID())
	pending := &PendingFile{st: st}
	return &Store{
		Journal:  journal,
		Timeline: &Timeline{worktree: repo.WorktreeID(), points: points, journal: journal},
		Pending:  pending,
		Upkeep:   &Upkeep{st: st, points: points, journal: journal},
		st:       st,
		points:   points,
		losses:   lossRecorder{st: st, points: points, journal: journal, pending: pending},
	}
}

// Worktree is the one that the store was made for.
func (s *Store) Worktree() *git.Repository { return s.st.Repo }

// Repository returns a view of the worktree that can also read the objects which only
// the store still has.
func (s *Store) Repository() *git.Repository { return s.st.RepoWithVault() }

// ObjectDir is the folder of the objects that the store holds.
func (s *Store) ObjectDir() string { return s.st.Vault.ObjectDir() }

// Point reads one point.
func (s *Store) Point(id ID) (Point, error) { return s.points.read(id) }

// Pin keeps a point from expiring, or lets it expire again.
func (s *Store) Pin(ctx context.Context, id ID, pinned bool) error {
	return s.points.update(ctx, s.st, id, func(point *Point) { point.Pinned = pinned })
}

// Dismiss records that the user knows of a loss, or of an operation that was interrupted
// or half done.
func (s *Store) Dismiss(ctx context.Context, id ID) error {
	point, err := s.points.read(id)
	if err == nil && point.Loss != nil {
		return s.points.update(ctx, s.st, id, func(point *Point) { point.Loss.Dismissed = true })
	}
	return s.Journal.entries.update(ctx, s.st, id, func(entry *Entry) { entry.Dismissed = true })
}
