package recovery

import (
	"context"
	"iter"
	"os"

	"belay/backend/git"
	"belay/backend/message"
)

// Scope is what an operation may change, and so all that undoing it may touch.
// What changes outside it in the meantime is someone else's work.
type Scope struct {
	Refs []git.RefName `json:"refs,omitempty"`
	// Paths are the files, and the whole folders, that may be written.
	Paths []git.Path `json:"paths,omitempty"`
	// AllTracked adds every tracked file, for a command that overwrites any that
	// is edited at the last moment.
	AllTracked bool `json:"allTracked,omitempty"`
}

// Outcome says how an operation ended.
type Outcome string

// The outcomes. An entry stays Running if Belay is killed.
const (
	Running   Outcome = "running"
	Completed Outcome = "completed"
	Failed    Outcome = "failed"
)

// Entry is the journal's record of one operation.
type Entry struct {
	Version int `json:"version"`
	// ID is that of the point saved before the operation.
	ID       ID              `json:"id"`
	Worktree string          `json:"worktree"`
	Action   string          `json:"action"`
	Title    message.Message `json:"title"`
	// Origin is who proposed it.
	Origin string `json:"origin"`
	// Undoes is the entry that this one takes back, if any.
	Undoes  ID      `json:"undoes,omitempty"`
	Scope   Scope   `json:"scope"`
	Outcome Outcome `json:"outcome"`
	// After is absent if the operation never ended, or its result could not be
	// saved.
	After *Snapshot `json:"after,omitempty"`
}

// Begin saves a point and then journals an operation as running. The operation
// may start once it returns.
func (s *Store) Begin(ctx context.Context, entry Entry) (Entry, error) {
	point, err := s.Save(ctx, "", entry.Scope.Paths)
	if err != nil {
		return Entry{}, err
	}
	entry.Version, entry.ID, entry.Worktree, entry.Outcome = formatVersion, point.ID, point.Worktree, Running
	if err := s.journal.write(entry.ID, entry); err != nil {
		return Entry{}, ErrNotSaved.With().Detailed(err.Error())
	}
	return entry, nil
}

// Finish records how the operation ended and what it left. One that failed and
// changed nothing leaves the journal, since there is nothing to undo.
func (s *Store) Finish(ctx context.Context, entry Entry, outcome Outcome) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	entry.Outcome = outcome
	after, captureErr := s.capture(ctx, entry.Scope.Paths)
	if captureErr == nil {
		entry.After = &after
	}
	if captureErr == nil && outcome == Failed {
		if done, err := s.effectOf(ctx, entry); err == nil && done.isEmpty() {
			return os.Remove(s.journal.file(entry.ID))
		}
	}
	if err := s.journal.write(entry.ID, entry); err != nil {
		return err
	}
	return captureErr
}

// Entry reads the operation that the point id was saved for.
func (s *Store) Entry(id ID) (Entry, error) { return s.journal.read(id) }

// Undoable yields this worktree's operations that are not undone, newest first.
// It passes over the undos themselves, so that each Undo goes further back.
func (s *Store) Undoable() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		undone := map[ID]bool{}
		for entry, err := range s.journal.all() {
			switch {
			case err != nil:
				yield(Entry{}, err)
				return
			case entry.Worktree != s.repo.WorktreeID(), undone[entry.ID]:
			case entry.Undoes != "":
				undone[entry.Undoes] = undone[entry.Undoes] || entry.Outcome == Completed
			case !yield(entry, nil):
				return
			}
		}
	}
}
