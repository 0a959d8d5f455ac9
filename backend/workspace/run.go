package workspace

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
)

// run saves a point, runs an operation that has been rechecked, and records it.
func (p *Pipeline) run(ctx context.Context, turn *queue.Turn, by plan.Proposer, op *ops.Prepared) (plan.Result, recovery.Outcome, error) {
	entry, err := p.points.Begin(ctx, op.Entry(by))
	if err != nil {
		return plan.Result{}, recovery.Failed, err
	}
	result := plan.Result{RecoveryPoint: string(entry.ID)}
	before, err := p.position(ctx)
	if err == nil {
		err = op.CheckInputs()
	}
	if err != nil {
		return result, recovery.Failed, errors.Join(err, p.points.Abandon(entry))
	}

	err = p.transfer(ctx, turn, op, &entry)
	if err == nil {
		err = op.Run(ctx, p.writer())
	}

	// Whatever happened, and even if it was cancelled, it must be recorded.
	ctx = context.WithoutCancel(ctx)
	after, readErr := p.position(ctx)
	entry.Outcome, err = judge(op, before, after, errors.Join(err, readErr))
	if !op.Scope.Apart {
		entry.Stop = after.stop
		// Git names a file that collides with a folder in a way that no preview can.
		entry.Scope.Paths = slices.Concat(entry.Scope.Paths, after.newConflicts(before))
	}
	if err == nil && !op.Scope.Apart {
		result.Deviation = p.deviation(ctx, op, before, after)
	}

	// The record comes last, so that a crash at any earlier moment is announced.
	left, endErr := p.points.End(ctx, entry, op.Committing())
	if endErr != nil {
		// Undo still works: it compares the point with the state that it finds.
		slog.Error("the result of an operation was not recorded", "point", entry.ID, "error", endErr)
	}
	// The user works on during a transfer, so what went meanwhile is no reason to take it
	// back. The loss has its own notice.
	isTransfer := op.Push != nil || op.Transfer != nil
	if err == nil && left.Loss != nil && !isTransfer {
		result.Deviation = withLossNote(result.Deviation, *left.Loss)
	}
	p.settle(op, before, after)
	return result, entry.Outcome, withWayBack(err, entry.ID, left)
}

// judge takes a conflict for an outcome, not an error.
func judge(op *ops.Prepared, before, after position, err error) (recovery.Outcome, error) {
	isStep := op.Preview.Action.IsStep()
	isReturn := op.Undoes != "" || op.Preview.Action == plan.Restore || op.Preview.Action == plan.Recover
	switch {
	case ops.WasCutShort(err) && op.Push == nil:
		return recovery.Interrupted, err
	case after.stop != "" && !op.Scope.Apart && !isReturn && (after.stop != before.stop || isStep):
		if errors.Is(err, git.ErrFailed) && len(after.conflicts) > 0 {
			err = nil
		}
		return recovery.Stopped, err
	case err != nil:
		return recovery.Failed, err
	}
	return recovery.Completed, nil
}
