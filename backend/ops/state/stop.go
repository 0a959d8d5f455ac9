package state

import (
	"cmp"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops/pathlist"
	"belay/backend/recovery"
)

// ErrUnresolved refuses an operation while a file is in conflict.
const ErrUnresolved fault.Code = "unresolved_conflicts"

// BareConflicts stands for the operation in the identity of a stop that has none.
const BareConflicts = "conflicts"

// StopIdentity is the same for as long as one operation waits for the user, and
// empty if none does. Conflicts with no operation, as from a stash, count as one.
func StopIdentity(stop git.Stop, head git.Hash, hasConflicts bool) string {
	if stop.Operation == "" && hasConflicts {
		return BareConflicts + " " + string(head)
	}
	return stop.Identity()
}

// StopIdentity identifies the stop that the worktree is at. It is empty if there is none.
func (s *State) StopIdentity() string {
	return StopIdentity(s.Stop, s.Head.Commit, len(s.Conflicts()) > 0)
}

// Unfinished returns the journal's last word on the present stop, if it has any.
func (s *State) Unfinished() (recovery.Entry, error) {
	identity := s.StopIdentity()
	if identity == "" {
		return recovery.Entry{}, nil
	}
	return s.Points.Journal.Unfinished(identity)
}

// PausedPlan returns the plan that Continue and Abort are about, if any. While some other
// operation has stopped, they are about that one.
func (s *State) PausedPlan() *recovery.PausedPlan {
	stop := s.StopIdentity()
	paused := s.Pending.PlanAt(stop, s.Head.Commit)
	if paused == nil || stop != "" && stop != paused.Stop {
		return nil
	}
	return paused
}

// FinalHead is HEAD once the operation in progress has ended at commit.
func (s *State) FinalHead(commit git.Hash) git.Head {
	return git.Head{Branch: cmp.Or(s.Stop.Branch, s.Head.Branch), Commit: commit}
}

// AwaitsCommit reports whether an operation is in progress that the next commit
// concludes, and that a reset abandons.
func (s *State) AwaitsCommit() bool {
	return slices.Contains([]git.Operation{git.Merging, git.CherryPicking, git.Reverting}, s.Stop.Operation)
}

// Conflicts lists the unresolved paths, in order.
func (s *State) Conflicts() []git.Path {
	var paths []git.Path
	for path, entries := range s.Index {
		if entries[0].Stage > 0 {
			paths = append(paths, path)
		}
	}
	return pathlist.Union(paths)
}

// ApplyConflict is nil unless the conflicts in the index come from applying a stash or
// work that was set aside.
func (s *State) ApplyConflict() *recovery.ApplyConflict {
	return s.Pending.ConflictAt(s.Head.Commit, s.Stop, s.Conflicts())
}

// CheckResolved refuses while a file is in conflict.
func (s *State) CheckResolved() error {
	if conflicts := s.Conflicts(); len(conflicts) > 0 {
		return ErrUnresolved.With("path", conflicts[0], "count", len(conflicts))
	}
	return nil
}

// CheckIdle refuses to start one operation in the middle of another.
func (s *State) CheckIdle() error {
	if s.Stop.Operation != "" {
		return recovery.ErrBusy.With("operation", s.Stop.Operation)
	}
	return s.CheckResolved()
}
