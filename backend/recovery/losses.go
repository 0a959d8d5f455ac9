package recovery

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
	"belay/backend/recovery/loss"
)

// lossRecorder asks what has disappeared between two states, and keeps each loss as a point.
type lossRecorder struct {
	states
	st      *storage.Storage
	pending *PendingFile
}

// finding is a loss, and the state that still has the work.
type finding struct {
	before baseline
	lost   loss.Loss
}

func (f finding) asPoint(noticed time.Time) Point {
	point := Point{
		Version:  pointVersion,
		Time:     noticed,
		Worktree: f.before.Worktree,
		Loss:     &f.lost,
		Snapshot: f.before.Snapshot,
	}
	point.Snapshot.Linked = nil // only undoing its operation needs that
	return point
}

// lastComparedSince is the newest point of start's worktree that is checked for losses,
// or start if no later one is. A point that is saved while an operation is running is
// not, and so has no edits.
func (r lossRecorder) lastComparedSince(start Point) Point {
	for point, err := range r.points.all() {
		if err != nil || point.ID <= start.ID {
			break
		}
		if point.Worktree == start.Worktree && point.Edits != nil {
			return point
		}
	}
	return start
}

// recordDuring compares the end of an operation with its start, and returns the point
// for the work that has gone. That is nil if none has. The caller holds the storage's lock.
//
// What it finds is recorded even if some of the comparison fails. The operation's end is
// the next baseline, so no later save would find it.
func (r lossRecorder) recordDuring(ctx context.Context, entry Entry, committing *Committing) (*Point, error) {
	start, err := r.points.read(entry.ID)
	if err != nil {
		return nil, err
	}
	before := baselineOf(start)
	if entry.LeftQueue {
		// Other operations, and saves, answer for all that was lost before them.
		before, _ = r.last(r.lastComparedSince(start), onlyWorktree(entry.Worktree))
	}

	lost, compareErr := loss.During(ctx, r.st, loss.Operation{
		Title:       entry.Title,
		Before:      before.Baseline,
		After:       *entry.After,
		Scope:       entry.Scope,
		RanToItsEnd: entry.ranToItsEnd(),
		LeftQueue:   entry.LeftQueue,
		Committing:  committing,
		SetAside:    r.pending.setAsideVersions,
	})
	if lost.IsEmpty() {
		return nil, compareErr
	}
	added, err := r.points.add(finding{before: before, lost: lost}.asPoint(entry.Ended))
	if err != nil {
		return nil, errors.Join(compareErr, err)
	}
	return &added, compareErr
}

// returned lists this worktree's recent losses from before a time whose work is all back
// in a snapshot, as after an undo, or from a hook that outlived Belay.
func (r lossRecorder) returned(ctx context.Context, now snapshot.Snapshot, before time.Time) (back []Point) {
	ids, _ := r.points.ids() // saving a point reports the error
	for _, id := range ids[:min(len(ids), recentPoints)] {
		point, err := r.points.read(id)
		if err != nil || point.Worktree != r.st.Repo.WorktreeID() || point.Time.After(before) {
			continue
		}
		if point.Loss == nil || point.Loss.Dismissed || point.Loss.Folder {
			continue
		}
		hasReturned, err := point.Loss.HasReturned(ctx, r.st, point.Snapshot, now)
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot tell whether lost work is back", "point", id, "error", err) // the notice stays
		}
		if hasReturned {
			back = append(back, point)
		}
	}
	return back
}

// dismiss ends the notices of some losses. The caller holds the storage's lock.
func (r lossRecorder) dismiss(losses []Point) error {
	var failures []error
	for _, point := range losses {
		if err := r.points.edit(point.ID, dismissLoss); !errors.Is(err, ErrUnknownPoint) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}
