package workspace

import (
	"context"
	"errors"
	"slices"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
)

// position is what an operation's outcome is judged by.
type position struct {
	head git.Hash
	// stop identifies the operation that waits for the user, if any.
	stop      string
	conflicts []git.Path
}

func (p *Pipeline) position(ctx context.Context) (position, error) {
	head, headErr := p.repo.Head(ctx)
	stop, stopErr := p.repo.Stop(ctx)
	conflicts, err := p.repo.Conflicts(ctx)
	return position{
		head: head.Commit, stop: ops.StopIdentity(stop, head.Commit, len(conflicts) > 0), conflicts: conflicts.Paths(),
	}, errors.Join(headErr, stopErr, err)
}

func (after position) newConflicts(before position) []git.Path {
	if after.head != before.head || after.stop != before.stop {
		return after.conflicts
	}
	old := git.NewPathSet(before.conflicts)
	return slices.DeleteFunc(slices.Clone(after.conflicts), func(path git.Path) bool { return old[path] })
}

// settle ends the plans that waited at a stop which an operation has left.
func (p *Pipeline) settle(op *ops.Prepared, before, after position) {
	if after.stop != before.stop {
		p.plans.Settle(p.root(), func(plan.Plan) plan.Status {
			if op.Continues != "" {
				return plan.Completed
			}
			return plan.Cancelled
		})
	}
}
