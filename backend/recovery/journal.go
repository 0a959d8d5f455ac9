package recovery

import (
	"context"
	"errors"
	"log/slog"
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
	// Steps are the titles of a plan's steps, if it has several.
	Steps []message.Message `json:"steps,omitempty"`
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
	// Pushes are what it changed on servers, in order.
	Pushes []write.Push `json:"pushes,omitempty"`
	// SinglePush is how versions 1 and 2 store a push. Reading an entry moves it to Pushes.
	SinglePush *write.Push `json:"push,omitempty"`
	// LeftQueue is set if others could write while it ran, since it waited for a server.
	LeftQueue bool `json:"leftQueue,omitempty"`
	// HalfDone is set if it did not complete, but had already changed something.
	HalfDone bool `json:"halfDone,omitempty"`
	// Dismissed is set once the user has been told that it was interrupted or half done.
	Dismissed bool `json:"dismissed,omitempty"`
	// After is absent if the operation never ended, or its result could not be
	// saved.
	After *Snapshot `json:"after,omitempty"`
	// Ended is when After was taken.
	Ended time.Time `json:"ended,omitzero"`
}

func (e *Entry) migrate() {
	e.Version = journalVersion
	e.LeftQueue = e.LeftQueue || e.Outcome == Sending
	if e.SinglePush != nil {
		e.Pushes = []write.Push{*e.SinglePush}
		e.SinglePush = nil
	}
}

// Root is the first step of the entry's operation.
func (e Entry) Root() ID {
	if e.Continues != "" {
		return e.Continues
	}
	return e.ID
}

// ranToItsEnd reports whether the operation did as previewed, as far as a stop if it met one.
func (e Entry) ranToItsEnd() bool { return e.Outcome == Completed || e.Outcome == Stopped }

// Begin saves a point and then journals an operation, which may start once it
// returns.
func (s *Store) Begin(ctx context.Context, entry Entry) (Entry, error) {
	point, err := s.save(ctx, entry.Scope, s.add)
	if err != nil {
		return Entry{}, err
	}
	entry.Version = journalVersion
	entry.ID = point.ID
	entry.Worktree = point.Worktree
	entry.Outcome = Running
	if len(entry.Pushes) > 0 {
		entry.LeftQueue = true
		entry.Outcome = Sending
	}
	if err := s.journal.write(entry.ID, entry); err != nil {
		return Entry{}, ErrNotSaved.With().Detailed(err.Error())
	}
	return entry, nil
}

// Update records how far a running operation has got. It must be called before the
// operation leaves the queue, with the outcome [Sending], or that is taken for a crash.
func (s *Store) Update(ctx context.Context, entry Entry) error {
	return change(ctx, s, s.journal, entry.ID, func(stored *Entry) { *stored = entry })
}

// Abandon takes an operation that never started out of the journal.
func (s *Store) Abandon(entry Entry) error { return os.Remove(s.journal.file(entry.ID)) }

// End records an operation's outcome and what it left, and compares that with its
// point. An operation that did not complete and changed nothing leaves the journal,
// since there is nothing to undo. The caller sets HalfDone if a plan ended after some
// of its steps. What is returned holds even if there is an error.
func (s *Store) End(ctx context.Context, entry Entry, committing *Committing) (Aftermath, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return Aftermath{HalfDone: !entry.ranToItsEnd()}, err
	}
	defer unlock()

	left := Aftermath{HalfDone: entry.HalfDone}
	err = s.captureEnd(ctx, &entry)
	if err == nil {
		left.Loss, err = s.noticeLossDuring(ctx, entry, committing)
	}
	if entry.ranToItsEnd() || entry.HalfDone || len(entry.Pushes) > 0 {
		return left, errors.Join(err, s.journal.write(entry.ID, entry))
	}

	var isEmpty bool
	left.HalfDone, isEmpty = s.isHalfDone(ctx, entry, committing != nil)
	if isEmpty && entry.After != nil {
		return left, errors.Join(err, s.drop(ctx, entry))
	}
	entry.HalfDone = left.HalfDone
	if !left.HalfDone {
		entry.Outcome = Failed
	}
	return left, errors.Join(err, s.journal.write(entry.ID, entry))
}

// Finish records how an operation that had stopped was ended outside Belay.
func (s *Store) Finish(ctx context.Context, entry Entry) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	err = s.captureEnd(ctx, &entry)
	return errors.Join(err, s.journal.write(entry.ID, entry))
}

// MarkCrashed records that an entry never ended, saves what it left as a point, and
// notices what it lost. The entry stays even if nothing has changed, since git may
// outlive Belay.
func (s *Store) MarkCrashed(ctx context.Context, entry Entry) error {
	if _, err := s.Save(ctx, ""); err != nil {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	entry.Outcome = Interrupted
	err = s.captureEnd(ctx, &entry)
	if err == nil {
		if _, err := s.noticeLossDuring(ctx, entry, nil); err != nil {
			slog.Warn("cannot tell whether work was lost", "error", err) // the user must be able to go on
		}
	}
	return errors.Join(err, s.journal.write(entry.ID, entry))
}

// captureEnd fills in the state after an operation. The caller holds the store's lock.
func (s *Store) captureEnd(ctx context.Context, entry *Entry) error {
	entry.After, entry.Ended = nil, time.Now().UTC()
	after, err := s.capture(ctx, entry.Scope)
	if err != nil {
		return err
	}
	entry.After = &after
	s.endReturnedLosses(ctx, after)
	return nil
}

// drop takes an entry out of the journal. The state after it is kept as a point, or
// the next save would be compared with one from before or during the operation.
func (s *Store) drop(ctx context.Context, entry Entry) error {
	newest := s.newest(isOf(entry.Worktree)).Snapshot
	if newest.Refs != entry.After.Refs || !s.isSame(ctx, newest, *entry.After) {
		after := Point{Version: pointVersion, Time: entry.Ended, Worktree: entry.Worktree, Automatic: true, Snapshot: *entry.After}
		if _, err := s.add(after); err != nil {
			return err
		}
	}
	return s.Abandon(entry)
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
