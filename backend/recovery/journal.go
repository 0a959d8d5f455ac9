package recovery

import (
	"context"
	"os"
	"time"

	"belay/backend/git/write"
	"belay/backend/message"
)

// Outcome says how an operation ended.
type Outcome string

// The outcomes.
const (
	// Running is a crash if the queue is free.
	Running Outcome = "running"
	// Sending is a push under way, which does not hold the queue.
	Sending   Outcome = "sending"
	Completed Outcome = "completed"
	Failed    Outcome = "failed"
	// Stopped waits for the user, as on a conflict.
	Stopped Outcome = "stopped"
	// Interrupted was cut short, and may have left anything half done.
	Interrupted Outcome = "interrupted"
)

// Entry is the journal's record of one operation, or of one step of it.
type Entry struct {
	Version int `json:"version"`
	// ID is that of the point saved before the operation.
	ID       ID              `json:"id"`
	Worktree string          `json:"worktree"`
	Action   string          `json:"action"`
	Title    message.Message `json:"title"`
	// Origin is who proposed it, and Client the name that an MCP client gave.
	Origin string `json:"origin"`
	Client string `json:"client,omitempty"`
	// Undoes is the entry that this one takes back, if any.
	Undoes ID `json:"undoes,omitempty"`
	// Continues is the operation that this entry is a later step of, if any.
	Continues ID      `json:"continues,omitempty"`
	Scope     Scope   `json:"scope"`
	Outcome   Outcome `json:"outcome"`
	// Stop identifies the operation in progress that it left, if any.
	Stop string `json:"stop,omitempty"`
	// Push is what it changed on a server, if anything.
	Push *write.Push `json:"push,omitempty"`
	// Dismissed is set once the user has been told of an interruption.
	Dismissed bool `json:"dismissed,omitempty"`
	// After is absent if the operation never ended, or its result could not be
	// saved.
	After *Snapshot `json:"after,omitempty"`
	// Ended is when After was taken.
	Ended time.Time `json:"ended,omitzero"`
}

// Root is the first step of the entry's operation.
func (e Entry) Root() ID {
	if e.Continues != "" {
		return e.Continues
	}
	return e.ID
}

// Begin saves a point and then journals an operation, which may start once it
// returns.
func (s *Store) Begin(ctx context.Context, entry Entry) (Entry, error) {
	point, err := s.save(ctx, entry.Scope, s.add)
	if err != nil {
		return Entry{}, err
	}
	entry.Version, entry.ID, entry.Worktree, entry.Outcome = formatVersion, point.ID, point.Worktree, Running
	if entry.Push != nil {
		entry.Outcome = Sending
	}
	if err := s.journal.write(entry.ID, entry); err != nil {
		return Entry{}, ErrNotSaved.With().Detailed(err.Error())
	}
	return entry, nil
}

// Finish records the entry's outcome and what it left. An operation that did not
// complete and changed nothing leaves the journal, since there is nothing to undo.
func (s *Store) Finish(ctx context.Context, entry Entry) error {
	return s.finish(ctx, entry, entry.Push == nil && (entry.Outcome == Failed || entry.Outcome == Interrupted))
}

// MarkCrashed records that an entry never ended, and saves what it left as a
// point. The entry stays even if nothing has changed, since git may outlive Belay.
func (s *Store) MarkCrashed(ctx context.Context, entry Entry) error {
	entry.Outcome = Interrupted
	if _, err := s.Save(ctx, ""); err != nil {
		return err
	}
	return s.finish(ctx, entry, false)
}

func (s *Store) finish(ctx context.Context, entry Entry, dropIfEmpty bool) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	entry.Ended = time.Now().UTC()
	after, captureErr := s.capture(ctx, entry.Scope)
	if entry.After = nil; captureErr == nil {
		entry.After = &after
	}
	if captureErr == nil && dropIfEmpty {
		if done, err := s.effectOf(ctx, []Entry{entry}); err == nil && done.isEmpty() {
			return os.Remove(s.journal.file(entry.ID))
		}
	}
	if err := s.journal.write(entry.ID, entry); err != nil {
		return err
	}
	return captureErr
}

func (s *Store) remove(id ID) error {
	if err := os.RemoveAll(s.journal.file(id)); err != nil {
		return err
	}
	return os.RemoveAll(s.points.file(id))
}

// Entry reads the operation that the point id was saved for.
func (s *Store) Entry(id ID) (Entry, error) { return s.journal.read(id) }

// Dismiss records that the user knows of an interruption, or of a loss.
func (s *Store) Dismiss(ctx context.Context, id ID) error {
	if point, err := s.points.read(id); err == nil && point.Loss != nil {
		return change(ctx, s, s.points, id, func(point *Point) { point.Loss.Dismissed = true })
	}
	return change(ctx, s, s.journal, id, func(entry *Entry) { entry.Dismissed = true })
}
