package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"belay/backend/git"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// position is what an operation's outcome is judged by.
type position struct {
	head git.Hash
	// branch is the one that is checked out, or being rebased.
	branch git.RefName
	// stop identifies the operation that waits for the user, if any, and abortsTo is the
	// commit that aborting it returns to.
	stop      string
	abortsTo  git.Hash
	conflicts []git.Path
	pending   recovery.Pending
	// plan is the one that is paused, if any.
	plan *recovery.PausedPlan
}

func (p *Pipeline) position(ctx context.Context) (position, error) {
	stop, stopErr := p.repo.Stop(ctx)
	conflicts, conflictsErr := p.repo.Conflicts(ctx)
	// Git moves HEAD before it ends a stop. Read first, HEAD could make a commit in a terminal look like an abort.
	head, headErr := p.repo.Head(ctx)
	pending, pendingErr := p.points.Pending.Read()
	identity := state.StopIdentity(stop, head.Commit, len(conflicts) > 0)
	now := position{
		head:      head.Commit,
		branch:    cmp.Or(stop.Branch, head.Branch),
		stop:      identity,
		abortsTo:  stop.Origin,
		conflicts: conflicts.Paths(),
		pending:   pending,
		plan:      pending.PlanAt(identity, head.Commit),
	}
	return now, errors.Join(headErr, stopErr, conflictsErr, pendingErr)
}

// tipOf returns where a branch is, which the user may have left by now. If there is no
// such branch, it returns HEAD.
func (at position) tipOf(branch git.RefName, refs git.Refs) git.Hash {
	return cmp.Or(refs.Find(branch).Commit, at.head)
}

func (at position) newConflicts(before position) []git.Path {
	if at.head != before.head || at.stop != before.stop {
		return at.conflicts
	}
	old := git.NewPathSet(before.conflicts)
	return slices.DeleteFunc(slices.Clone(at.conflicts), func(path git.Path) bool { return old[path] })
}

// holdsUp reports whether a plan is the one that is paused here, or has continued that
// one and stopped in its turn.
func (at position) holdsUp(stopped plan.Plan) bool {
	if at.plan == nil {
		return false
	}
	return string(at.plan.Root) == stopped.Result.RecoveryPoint || len(stopped.Preview.Steps) > 0
}
