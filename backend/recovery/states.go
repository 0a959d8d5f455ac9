package recovery

import (
	"time"

	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/loss"
)

// states are all the snapshots of a store: those of points, and those after operations.
type states struct {
	points  points
	journal *Journal
}

// baseline is a stored state, with its name.
type baseline struct {
	loss.Baseline
	ref StateRef
}

func baselineOf(point Point) baseline {
	return baseline{
		Baseline: loss.Baseline{Worktree: point.Worktree, Time: point.Time, Snapshot: point.Snapshot},
		ref:      StateRef{ID: point.ID},
	}
}

func baselineAfter(entry Entry) baseline {
	return baseline{
		Baseline: loss.Baseline{Worktree: entry.Worktree, Time: entry.Ended, Snapshot: *entry.After},
		ref:      StateRef{ID: entry.ID, IsAfter: true},
	}
}

// read fails with [ErrUnknownPoint] if the state has expired.
func (s states) read(ref StateRef) (baseline, error) {
	if !ref.IsAfter {
		point, err := s.points.read(ref.ID)
		return baselineOf(point), err
	}
	entry, err := s.journal.Entry(ref.ID)
	if err != nil {
		return baseline{}, err
	}
	if entry.After == nil {
		return baseline{}, ErrUnknownPoint.With("id", ref.ID)
	}
	return baselineAfter(entry), nil
}

// last is the newest point, or what one of Belay's own operations left after it. It is
// not known while an operation is running.
func (s states) last(newest Point, isWanted worktreeFilter) (last baseline, isKnown bool) {
	last = baselineOf(newest)
	entry, err := s.journal.latest(isWanted)
	if err != nil {
		return last, false
	}
	if entry.After != nil && entry.Ended.After(newest.Time) {
		last = baselineAfter(entry)
	}
	return last, last.ref.ID != "" && entry.Outcome != Running
}

// stored is one snapshot in a record, which can be changed in place.
type stored struct {
	*snapshot.Snapshot
	// point is the record, or that of the operation which left it. entry is nil for no operation.
	point *Point
	entry *Entry
}

// each visits every snapshot, and writes the records for which edit returns true. It stops
// at a record that cannot be read. If anything is edited, the caller holds the lock.
func (s states) each(edit func(stored) (isEdited bool, _ error)) error {
	for point, err := range s.points.all() {
		if err != nil {
			return err
		}
		if err := s.visit(point, edit); err != nil {
			return err
		}
	}
	return nil
}

func (s states) visit(point Point, edit func(stored) (bool, error)) error {
	entry, err := s.journal.find(point.ID)
	if err != nil {
		return err
	}
	isEdited, err := edit(stored{Snapshot: &point.Snapshot, point: &point, entry: entry})
	if err == nil && isEdited {
		err = s.points.write(point.ID, point)
	}
	if err != nil || entry == nil || entry.After == nil {
		return err
	}
	isEdited, err = edit(stored{Snapshot: entry.After, point: &point, entry: entry})
	if err != nil || !isEdited {
		return err
	}
	return s.journal.entries.write(entry.ID, *entry)
}

// needs gathers those of the snapshots that isWanted chooses. It fails if any record
// cannot be read, since that one may need anything.
func (s states) needs(isWanted func(stored) bool) (*snapshot.Needs, error) {
	needs := snapshot.NewNeeds()
	return needs, s.each(func(state stored) (bool, error) {
		if isWanted(state) {
			state.addTo(needs)
		}
		return false, nil
	})
}

func anyState(stored) bool { return true }

func (s stored) addTo(needs *snapshot.Needs) {
	needs.AddSnapshot(*s.Snapshot)
	if s.entry == nil {
		return
	}
	for _, push := range s.entry.Pushes {
		needs.AddCommits(push.From, push.To)
	}
}

// snapshotsSince lists those of a few recent points, of any worktree.
func (s states) snapshotsSince(since time.Time) []snapshot.Snapshot {
	var snapshots []snapshot.Snapshot
	for point, err := range s.points.all() {
		if err != nil || point.Time.Before(since) || len(snapshots) == recentPoints {
			break
		}
		snapshots = append(snapshots, point.Snapshot)
	}
	return snapshots
}
