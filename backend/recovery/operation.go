package recovery

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/loss"
)

// Committing describes the commits of chosen files that an operation was to make.
type Committing = loss.Committing

// Aftermath is what an operation has left that the user must be told of.
type Aftermath struct {
	// HalfDone is set if it did not complete, but had already changed something.
	HalfDone bool
	// Loss is the point that holds what disappeared while it ran, if anything did.
	Loss *Point
}

// Begin saves a point and then journals an operation, which may start once it
// returns.
func (s *Store) Begin(ctx context.Context, entry Entry) (Entry, error) {
	point, err := s.capturePoint(ctx, entry.Scope, manifest.Urgency{}, func(point Point) (Point, error) {
		return s.addAfter(ctx, s.points.newestFor(point.Worktree), point)
	})
	if err != nil {
		return Entry{}, err
	}
	s.followUpOrLog(ctx) // what was lost before it must not be judged by what it leaves
	entry.Version = journalVersion
	entry.ID = point.ID
	entry.Worktree = point.Worktree
	entry.Outcome = Running
	if len(entry.Pushes) > 0 {
		entry.LeftQueue = true
		entry.Outcome = Sending
	}
	if err := s.writeEntry(entry); err != nil {
		return Entry{}, ErrNotSaved.With().Detailed(err.Error())
	}
	return entry, nil
}

// Update records how far a running operation has got. It must be called before the
// operation leaves the queue, with the outcome [Sending], or that is taken for a crash.
func (s *Store) Update(ctx context.Context, entry Entry) error {
	return s.Journal.entries.update(ctx, s.st, entry.ID, func(stored *Entry) { *stored = entry })
}

// Checkpoint answers for the steps of a plan that have completed, before it leaves the queue.
// Points are saved meanwhile, and would take what those steps were meant to remove for a
// loss. It fills in the state so far, and returns the point of any work that did go unasked.
func (s *Store) Checkpoint(ctx context.Context, entry *Entry, committing *Committing) (*Point, error) {
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	if err := s.captureEnd(ctx, entry); err != nil {
		return nil, err
	}
	soFar := *entry
	soFar.Outcome = Completed
	return s.losses.recordDuring(ctx, soFar, committing)
}

// Abandon takes an operation that never started out of the journal.
func (s *Store) Abandon(entry Entry) error { return s.Journal.entries.remove(entry.ID) }

// End records an operation's outcome and what it left, and compares that with its
// point. An operation that did not complete and changed nothing leaves the journal,
// since there is nothing to undo.
//
// The caller sets HalfDone if a plan ended after some of its steps, and passes committing
// if chosen files were to be committed. What is returned holds even if there is an error.
func (s *Store) End(ctx context.Context, entry Entry, committing *Committing) (Aftermath, error) {
	defer s.Mirror.updateOrLog(ctx)
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return Aftermath{HalfDone: !entry.ranToItsEnd()}, err
	}
	defer unlock()

	// The entry is written whatever fails before that, or it would be taken for a crash.
	var left Aftermath
	earlierErr := s.captureEnd(ctx, &entry)
	if earlierErr == nil {
		left.Loss, earlierErr = s.losses.recordDuring(ctx, entry, committing)
	}

	mayHaveDoneNothing := !entry.ranToItsEnd() && !entry.HalfDone && len(entry.Pushes) == 0
	if mayHaveDoneNothing {
		switch s.progressOf(ctx, entry, committing != nil) {
		case changedNothing:
			if entry.After != nil {
				return left, errors.Join(earlierErr, s.dropEntry(ctx, entry))
			}
			entry.Outcome = Failed
		case changedByOthers:
			entry.Outcome = Failed
		case changedSomething:
			entry.HalfDone = true
		}
	}
	left.HalfDone = entry.HalfDone
	return left, errors.Join(earlierErr, s.writeEntry(entry))
}

// Finish records how an operation that had stopped was ended outside Belay.
func (s *Store) Finish(ctx context.Context, entry Entry) error {
	defer s.Mirror.updateOrLog(ctx)
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	captureErr := s.captureEnd(ctx, &entry)
	return errors.Join(captureErr, s.writeEntry(entry))
}

// MarkCrashed records that an entry never ended, saves what it left as a point, and
// notices what it lost. The entry stays even if nothing has changed, since git may
// outlive Belay.
func (s *Store) MarkCrashed(ctx context.Context, entry Entry) error {
	if _, err := s.Save(ctx, ""); err != nil {
		return err
	}
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	entry.Outcome = Interrupted
	captureErr := s.captureEnd(ctx, &entry)
	if captureErr == nil {
		if _, err := s.losses.recordDuring(ctx, entry, nil); err != nil {
			slog.Warn("cannot tell whether work was lost", "error", err) // the user must be able to go on
		}
	}
	return errors.Join(captureErr, s.writeEntry(entry))
}

func (s *Store) writeEntry(entry Entry) error { return s.Journal.entries.write(entry.ID, entry) }

// captureEnd fills in the state after an operation. The caller holds the storage's lock.
func (s *Store) captureEnd(ctx context.Context, entry *Entry) error {
	entry.After = nil
	entry.Ended = time.Now().UTC()
	after, err := snapshot.Capture(ctx, s.st, entry.Scope, manifest.Urgency{})
	if err != nil {
		return err
	}
	entry.After = &after
	if err := s.losses.dismiss(s.losses.returned(ctx, after, entry.Ended)); err != nil {
		slog.Warn("cannot end the notice of a loss", "error", err) // the operation's end matters more
	}
	return nil
}

// progress is how far an operation that did not complete had got.
type progress int

const (
	changedNothing progress = iota
	// changedByOthers means that there are changes in its scope, but none is its own.
	changedByOthers
	changedSomething
)

// progressOf assumes the worst if the operation's effect cannot be read.
func (s *Store) progressOf(ctx context.Context, entry Entry, isCommit bool) progress {
	effect, err := s.effectOfEntries(ctx, []Entry{entry})
	switch {
	case err != nil:
		return changedSomething
	case effect.isEmpty():
		return changedNothing
	case entry.LeftQueue:
		return changedByOthers
	}

	if isCommit {
		// These were changed by a formatter, or by the user while the hook ran.
		effect.Files = nil
		effect.Index = nil
	}
	if effect.isEmpty() {
		return changedByOthers
	}
	return changedSomething
}

// dropEntry takes an entry out of the journal. The state after it is kept as a point, or
// the next save would be compared with one from before or during the operation.
func (s *Store) dropEntry(ctx context.Context, entry Entry) error {
	newest := s.points.newest(onlyWorktree(entry.Worktree))
	if !snapshot.AreSame(ctx, s.st, newest.Snapshot, *entry.After) {
		after := Point{
			Time:      entry.Ended,
			Worktree:  entry.Worktree,
			Automatic: true,
			Snapshot:  *entry.After,
		}
		if _, err := s.points.add(after); err != nil {
			return err
		}
	}
	return s.Journal.entries.remove(entry.ID)
}
