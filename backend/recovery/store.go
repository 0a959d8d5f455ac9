// Package recovery is the store of a repository's recovery points.
//
// A [Point] is a snapshot of one worktree, with an id and a time. The [Journal] adds an
// [Entry] for each operation, with the snapshot after it. Once the store has added
// either, it asks package loss whether work has disappeared, and keeps the state before
// that as a point of its own. The [Mirror] keeps all this outside the project too.
// Package restore leads back to what is stored here.
//
// Every write to points, entries or objects is made under one file lock, which is not the
// queue's. Whatever may take long, other than saving, has a lock of its own and takes that
// one only briefly. Reads take no lock, since each record is replaced whole.
package recovery

import (
	"context"
	"iter"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
	"belay/backend/recovery/mirror"
)

// Scope is what an operation may change, and so all that undoing it may touch.
type Scope = snapshot.Scope

// LinkedScope is a worktree that an operation makes or removes.
type LinkedScope = snapshot.LinkedScope

// Rules are the user's say in what is saved.
type Rules = storage.Rules

// Options say how a store is kept. Any may be left out.
type Options struct {
	// Projects is where the store has its second home.
	Projects mirror.Projects
	// Rules is called for each save.
	Rules func() Rules
}

// Store records points and operations for one worktree of a repository. It is safe for
// concurrent use, by several processes too.
type Store struct {
	Journal  *Journal
	Timeline *Timeline
	Pending  *PendingFile
	Upkeep   *Upkeep
	Mirror   *Mirror

	options Options
	st      *storage.Storage
	points  points
	states  states
	losses  lossRecorder
}

// Dir is the folder that holds all that Belay keeps about a repository.
func Dir(repo *git.Repository) string { return storage.Dir(repo) }

// NewStore writes nothing until the first point is saved.
func NewStore(repo *git.Repository, options Options) *Store {
	st := storage.Of(repo)
	if options.Rules != nil {
		st.Rules = options.Rules
	}
	points := pointsIn(Dir(repo))
	journal := journalIn(Dir(repo), repo.WorktreeID())
	states := states{points: points, journal: journal}
	pending := &PendingFile{st: st}
	second := &Mirror{st: st, projects: options.Projects, states: states}
	return &Store{
		Journal:  journal,
		Timeline: &Timeline{st: st, states: states},
		Pending:  pending,
		Upkeep:   &Upkeep{st: st, states: states, mirror: second},
		Mirror:   second,
		options:  options,
		st:       st,
		points:   points,
		states:   states,
		losses:   lossRecorder{st: st, states: states, pending: pending},
	}
}

// For returns the store of another worktree or repository, kept in the same way.
func (s *Store) For(repo *git.Repository) *Store { return NewStore(repo, s.options) }

// Worktree is the one that the store was made for.
func (s *Store) Worktree() *git.Repository { return s.st.Repo }

// Repository returns a view of the worktree that can also read the objects which only
// the store still has.
func (s *Store) Repository() *git.Repository { return s.st.RepoWithVault() }

// ObjectDir is the folder of the objects that the store holds.
func (s *Store) ObjectDir() string { return s.st.Vault.ObjectDir() }

// Point reads one point.
func (s *Store) Point(id ID) (Point, error) { return s.points.read(id) }

// Points yields those of all worktrees, newest first. One that cannot be read is an error,
// and the others follow.
func (s *Store) Points() iter.Seq2[Point, error] { return s.points.all() }

// State reads the snapshot that a point follows, or any other.
func (s *Store) State(ref StateRef) (snapshot.Snapshot, error) {
	state, err := s.states.read(ref)
	return state.Snapshot, err
}

// LastState is the newest that is known of a worktree. Its id is empty if there is none.
func (s *Store) LastState(worktree string) (StateRef, snapshot.Snapshot) {
	isWanted := onlyWorktree(worktree)
	last, _ := s.states.last(s.points.newest(isWanted), isWanted)
	return last.ref, last.Snapshot
}

// LastStateOfAny is the newest that is known of the refs.
func (s *Store) LastStateOfAny() snapshot.Snapshot {
	last, _ := s.states.last(s.points.newest(anyWorktree), anyWorktree)
	return last.Snapshot
}

// IsOfVanished reports whether a point is of a linked worktree whose folder has gone.
func (s *Store) IsOfVanished(point Point) bool { return point.isOfVanished(s.st.Repo) }

// Pin keeps a point from expiring, or lets it expire again.
func (s *Store) Pin(ctx context.Context, id ID, pinned bool) error {
	defer s.Mirror.updateOrLog(ctx)
	return s.points.update(ctx, s.st, id, func(point *Point) { point.Pinned = pinned })
}

// Dismiss records that the user knows of a loss, or of an operation that was interrupted
// or half done.
func (s *Store) Dismiss(ctx context.Context, id ID) error {
	defer s.Mirror.updateOrLog(ctx)
	point, err := s.points.read(id)
	if err == nil && point.Loss != nil {
		return s.points.update(ctx, s.st, id, dismissLoss)
	}
	return s.Journal.entries.update(ctx, s.st, id, func(entry *Entry) { entry.Dismissed = true })
}

func dismissLoss(point *Point) { point.Loss.Dismissed = true }
