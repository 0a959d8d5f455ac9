package recovery

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
	"belay/backend/recovery/loss"
)

// lossRecorder chooses what a new snapshot is compared with, and keeps each loss as a
// point. Whoever calls it holds the storage's lock.
type lossRecorder struct {
	st      *storage.Storage
	points  points
	journal *Journal
	pending *PendingFile
}

// baseline is a state whose losses have all been recorded.
type baseline struct {
	loss.Baseline
	// id is that of the point, or of the entry, that has the state.
	id ID
}

func baselineOf(point Point) baseline {
	return baseline{
		Baseline: loss.Baseline{Worktree: point.Worktree, Time: point.Time, Snapshot: point.Snapshot},
		id:       point.ID,
	}
}

// lastBaseline is the newest point, or what one of Belay's own operations left after it.
// It is not known while an operation is running.
func (r lossRecorder) lastBaseline(newest Point, isWanted worktreeFilter) (last baseline, isKnown bool) {
	last = baselineOf(newest)
	entry, err := r.journal.latest(isWanted)
	if err != nil {
		return last, false
	}
	if entry.After != nil && entry.Ended.After(newest.Time) {
		last = baseline{
			Baseline: loss.Baseline{Worktree: entry.Worktree, Time: entry.Ended, Snapshot: *entry.After},
			id:       entry.ID,
		}
	}
	return last, last.id != "" && entry.Outcome != Running
}

// lastComparedSince is the newest point of start's worktree that was checked for losses,
// or start if no later one was. A point that is saved while an operation is running is
// not checked, and so has no edits.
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

// finding is a loss, and the state that still has the work.
type finding struct {
	before baseline
	lost   loss.Loss
}

func (r lossRecorder) add(found finding, noticed time.Time) (Point, error) {
	point := Point{
		Time:     noticed,
		Worktree: found.before.Worktree,
		Loss:     &found.lost,
		Snapshot: found.before.Snapshot,
	}
	point.Snapshot.Linked = nil // only undoing its operation needs that
	return r.points.add(point)
}

// recordBefore records what has disappeared before a point that is about to be added,
// and returns what was edited, if that is known.
func (r lossRecorder) recordBefore(ctx context.Context, now Point, newest newestPoints) (*loss.Edits, error) {
	edits, findings, err := r.findBefore(ctx, now, newest)
	if ctx.Err() != nil {
		return nil, ctx.Err() // without the point, the next save will find them
	}
	if err != nil {
		slog.Warn("cannot tell whether work was lost", "error", err) // the point matters more
	}

	r.dismissReturned(ctx, now.Snapshot)
	for _, found := range findings {
		if _, err := r.add(found, now.Time); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// findBefore compares the files with the worktree's own baseline. Branches and stashes
// belong to all worktrees, so it compares those with the newest baseline of any. What it
// returns holds even if there is an error.
func (r lossRecorder) findBefore(ctx context.Context, now Point, newest newestPoints) (edits *loss.Edits, _ []finding, err error) {
	var own, shared finding
	var isKnown bool

	own.before, isKnown = r.lastBaseline(newest.own, onlyWorktree(now.Worktree))
	if isKnown && snapshot.AreOfOneWorktree(own.before.Snapshot, now.Snapshot) {
		edits, own.lost, err = loss.InWorktree(ctx, r.st, own.before.Baseline, now.Snapshot)
		if err != nil {
			return edits, nil, err
		}
	}

	shared.before, isKnown = r.lastBaseline(newest.ofAny, anyWorktree)
	if isKnown && shared.before.Snapshot.Shared != now.Snapshot.Shared {
		shared.lost, err = loss.InRefs(ctx, r.st, shared.before.Baseline)
	}

	findings := []finding{own, shared}
	if shared.before.id == own.before.id {
		own.lost.Branches = append(own.lost.Branches, shared.lost.Branches...)
		own.lost.Stashes = shared.lost.Stashes
		findings = []finding{own}
	}
	return edits, slices.DeleteFunc(findings, func(found finding) bool { return found.lost.IsEmpty() }), err
}

// recordDuring compares the end of an operation with its start, and returns the point
// for the work that has gone. That is nil if none has.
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
		// Other operations, and saves, have recorded all that was lost before them.
		before, _ = r.lastBaseline(r.lastComparedSince(start), onlyWorktree(entry.Worktree))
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
	added, err := r.add(finding{before: before, lost: lost}, entry.Ended)
	if err != nil {
		return nil, errors.Join(compareErr, err)
	}
	return &added, compareErr
}

func (r lossRecorder) recordVanished(ctx context.Context, worktree string) error {
	isWanted := onlyWorktree(worktree)
	last, isKnown := r.lastBaseline(r.points.newest(isWanted), isWanted)
	if !isKnown || !last.Snapshot.Registration.HasVanished() {
		return nil
	}
	if r.isVanishingRecorded(last) || r.wasRemovedByBelay(last) {
		return nil
	}
	lost, err := loss.OfVanished(ctx, r.st, last.Baseline)
	if err != nil || lost.IsEmpty() {
		return err
	}
	_, err = r.add(finding{before: last, lost: lost}, time.Now().UTC())
	return err
}

func (r lossRecorder) isVanishingRecorded(last baseline) bool {
	for point, err := range r.points.all() {
		if err != nil || point.ID <= last.id {
			break
		}
		if point.Worktree == last.Worktree && point.Loss != nil && point.Loss.Folder {
			return true
		}
	}
	return false
}

// wasRemovedByBelay goes by the newest operation that made or removed the worktree.
func (r lossRecorder) wasRemovedByBelay(last baseline) bool {
	for entry, err := range r.journal.entries.all() {
		if err == nil && entry.Scope.Linked.Path == last.Snapshot.Registration.Path {
			return entry.After == nil || entry.After.Linked == nil
		}
	}
	return false
}

// dismissReturned ends the notice of each recent loss whose work is all back, as
// after an undo, or from a hook that outlived Belay.
func (r lossRecorder) dismissReturned(ctx context.Context, now snapshot.Snapshot) {
	ids, _ := r.points.ids() // saving the point reports the error
	for _, id := range ids[:min(len(ids), recentPoints)] {
		point, err := r.points.read(id)
		if err != nil || point.Worktree != r.st.Repo.WorktreeID() {
			continue
		}
		if point.Loss == nil || point.Loss.Dismissed || point.Loss.Folder {
			continue
		}
		err = r.dismissIfReturned(ctx, point, now)
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot tell whether lost work is back", "point", id, "error", err) // the notice stays
		}
	}
}

func (r lossRecorder) dismissIfReturned(ctx context.Context, point Point, now snapshot.Snapshot) error {
	hasReturned, err := point.Loss.HasReturned(ctx, r.st, point.Snapshot, now)
	if err != nil || !hasReturned {
		return err
	}
	point.Loss.Dismissed = true
	return r.points.write(point.ID, point)
}
