package recovery

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/loss"
)

// checkJob is the lock under which losses outside Belay are looked for. That can take long,
// so it is not the storage's own.
const checkJob = "check"

// checkNewPoints records what had disappeared before each of this worktree's unchecked
// points. It reports whether there were any.
func (r lossRecorder) checkNewPoints(ctx context.Context) (bool, error) {
	if len(r.unchecked()) == 0 {
		return false, nil
	}
	unlock, err := r.st.LockJob(ctx, checkJob)
	if err != nil {
		return false, err
	}
	defer unlock()
	for _, point := range slices.Backward(r.unchecked()) {
		if err := errors.Join(r.checkWorktrees(ctx, point), r.check(ctx, point)); err != nil {
			return true, err
		}
	}
	return true, nil
}

// unchecked lists the newest first. They are checked in order, so none comes before a checked one.
func (r lossRecorder) unchecked() (points []Point) {
	seen := 0
	for point, err := range r.points.all() {
		seen++
		isOwn := err == nil && point.Worktree == r.st.Repo.WorktreeID()
		switch {
		case isOwn && point.Unchecked != nil:
			points = append(points, point)
		case isOwn && point.Edits != nil, seen > recentPoints:
			return points
		}
	}
	return points
}

func (r lossRecorder) check(ctx context.Context, point Point) error {
	findings, err := r.findBefore(ctx, point)
	if err != nil && ctx.Err() == nil {
		slog.Warn("cannot tell whether work was lost", "error", err) // trying again would do no better
	}
	returned := r.returned(ctx, point.Snapshot, point.Time)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	unlock, err := r.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if point, err = r.points.read(point.ID); err != nil {
		return nil // it has been deleted meanwhile
	}
	for i, found := range findings {
		// A purge may have changed it meanwhile.
		if found.before, err = r.read(found.before.ref); err != nil {
			continue
		}
		lost := found.asPoint(point.Time)
		lost.ID = point.ID.minus(roomForLosses - i)
		lost.Agent = point.Agent
		if err := r.points.write(lost.ID, lost); err != nil {
			return err
		}
	}
	point.Unchecked = nil
	return errors.Join(r.dismiss(returned), r.points.write(point.ID, point))
}

// findBefore returns at most [roomForLosses] findings. They hold even if there is an error.
func (r lossRecorder) findBefore(ctx context.Context, now Point) ([]finding, error) {
	own, ownErr := r.findInWorktree(ctx, now)
	shared, sharedErr := r.findInRefs(ctx, now)
	findings := []finding{own, shared}
	if shared.before.ref == own.before.ref {
		own.lost.Branches = append(own.lost.Branches, shared.lost.Branches...)
		own.lost.Stashes = shared.lost.Stashes
		findings = []finding{own}
	}
	findings = slices.DeleteFunc(findings, func(found finding) bool { return found.lost.IsEmpty() })
	return findings, errors.Join(ownErr, sharedErr)
}

func (r lossRecorder) findInWorktree(ctx context.Context, now Point) (found finding, err error) {
	if now.Edits == nil {
		return finding{}, nil
	}
	if found.before, err = r.read(now.Follows); err != nil {
		return finding{}, err
	}
	wasMadeAgain := !snapshot.AreOfOneWorktree(found.before.Snapshot, now.Snapshot)
	if wasMadeAgain && r.isRemovalKnown(found.before) {
		return finding{}, nil
	}
	found.lost, err = loss.InWorktree(ctx, r.st, found.before.Baseline, now.Snapshot)
	found.lost.Move = now.Edits.Move
	return found, err
}

func (r lossRecorder) findInRefs(ctx context.Context, now Point) (found finding, err error) {
	if now.Unchecked.Refs.ID == "" {
		return finding{}, nil
	}
	if found.before, err = r.read(now.Unchecked.Refs); err != nil {
		return finding{}, err
	}
	if found.before.Snapshot.Shared == now.Snapshot.Shared {
		return finding{}, nil
	}
	found.lost, err = loss.InRefs(ctx, r.st, found.before.Baseline, now.Snapshot, r.snapshotsSince)
	return found, err
}

// checkWorktrees looks for the linked worktrees that have gone since the state before a point.
func (r lossRecorder) checkWorktrees(ctx context.Context, point Point) error {
	before, err := r.read(point.Unchecked.Refs)
	if err != nil || before.Snapshot.Setup.Layout == point.Snapshot.Setup.Layout {
		return nil
	}
	layout, _ := snapshot.ReadLayout(ctx, r.st, before.Snapshot) // a damaged one lists none
	var failures []error
	for _, worktree := range layout.Worktrees {
		failures = append(failures, r.recordVanished(ctx, string(worktree.ID)))
	}
	return errors.Join(failures...)
}

func (r lossRecorder) checkVanished(ctx context.Context, worktree string) error {
	unlock, err := r.st.LockJob(ctx, checkJob)
	if err != nil {
		return err
	}
	defer unlock()
	return r.recordVanished(ctx, worktree)
}

func (r lossRecorder) recordVanished(ctx context.Context, worktree string) error {
	if worktree == "" || r.st.Repo.LinkedFolder(worktree) != "" {
		return nil
	}
	isWanted := onlyWorktree(worktree)
	newest := r.points.newest(isWanted)
	last, isKnown := r.last(newest, isWanted)
	if !isKnown || !newest.isOfVanished(r.st.Repo) || r.isRemovalKnown(last) {
		return nil
	}
	lost, err := loss.OfVanished(ctx, r.st, last.Baseline)
	if err != nil || lost.IsEmpty() {
		return err
	}

	unlock, err := r.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if last, err = r.read(last.ref); err != nil {
		return err
	}
	_, err = r.points.add(finding{before: last, lost: lost}.asPoint(time.Now().UTC()))
	return err
}

// isRemovalKnown reports whether a worktree's removal after a state has had its notice, or
// needs none since Belay removed it.
func (r lossRecorder) isRemovalKnown(last baseline) bool {
	for point, err := range r.points.all() {
		if err != nil || point.ID <= last.ref.ID {
			break
		}
		if point.Worktree == last.Worktree && point.Loss != nil && point.Loss.Folder {
			return true
		}
	}
	for entry, err := range r.journal.entries.all() {
		if err == nil && last.Snapshot.Registration != nil && entry.Scope.HasLinked(last.Snapshot.Registration.Path) {
			// If Belay made it, that was since the state or before it.
			isRemoved := entry.After == nil || snapshot.LinkedAt(entry.After.Linked, last.Snapshot.Registration.Path) == nil
			return isRemoved || entry.Ended.After(last.Time)
		}
	}
	return false
}
