package workspace

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
)

// execution is one run of an operation that has been rechecked: one recovery point, one
// entry in the journal, and any number of steps between them.
type execution struct {
	pipeline *Pipeline
	turn     *queue.Turn
	op       *ops.Prepared

	entry  recovery.Entry
	result plan.Result
	// before is where it began, or last came back to the queue. now is where the last step has left it.
	before, now position
	// continued is the paused plan whose steps it runs, if any.
	continued *recovery.PausedPlan
	// ran are the operations that have begun, and completed is how many of them have ended well.
	ran       []*ops.Prepared
	completed int
	// conflicts are those that the steps have met.
	conflicts []git.Path
	// sent is what the servers have taken.
	sent []write.Push
	// isPaused is set if a step of a plan has stopped, and rest are then the steps after it.
	isPaused bool
	rest     []*ops.Step
}

// execute saves a point, runs an operation, and records it.
func (p *Pipeline) execute(ctx context.Context, turn *queue.Turn, by plan.Proposer, op *ops.Prepared) (plan.Result, recovery.Outcome, error) {
	entry, err := p.points.Begin(ctx, op.Entry(by))
	if err != nil {
		return plan.Result{}, recovery.Failed, err
	}
	e := &execution{pipeline: p, turn: turn, op: op, entry: entry}
	e.result.RecoveryPoint = string(entry.ID)
	e.before, err = p.position(ctx)
	if err == nil {
		_, err = p.settleEndedOutside(ctx, e.before)
	}
	if err == nil {
		err = op.CheckInputs()
	}
	if err != nil {
		return e.result, recovery.Failed, errors.Join(err, p.points.Abandon(entry))
	}

	e.now = e.before
	if op.ContinuesPlan {
		e.continued = e.before.plan
	}
	var outcome recovery.Outcome
	if len(op.Steps) > 0 {
		outcome, err = e.runSteps(ctx)
	} else {
		outcome, err = e.run(ctx, op)
	}
	// Whatever happened, and even if it was cancelled, it must be recorded.
	err = e.record(context.WithoutCancel(ctx), outcome, err)
	return e.result, e.entry.Outcome, err
}

// runSteps goes on until a step fails or stops, and returns the outcome of the last that ran.
func (e *execution) runSteps(ctx context.Context) (outcome recovery.Outcome, err error) {
	progress := &ops.Progress{Saved: e.op.Scope, Head: e.before.head}
	for i, step := range e.op.Steps {
		e.result.Step = step.Number()
		before := e.now
		op, err := e.prepareStep(ctx, step, progress)
		if err != nil {
			return outcomeOf(err), step.Name(err)
		}
		outcome, err = e.run(ctx, op)
		if err == nil {
			e.result.Deviation = cmp.Or(e.result.Deviation, step.Deviation(op))
		}

		// A commit leaves a rebase paused where it was, and that holds up no later step.
		e.isPaused = outcome == recovery.Stopped && (e.now.stop != before.stop || op.Resumes)
		if e.isPaused {
			e.rest = e.op.Steps[i+1:]
		}
		if err != nil || e.isPaused {
			return outcome, step.Name(err)
		}
		e.completed++
		if !op.Scope.Apart {
			progress.Head = e.now.head
		}
	}
	e.result.Step = 0
	return outcome, nil
}

func (e *execution) prepareStep(ctx context.Context, step *ops.Step, progress *ops.Progress) (*ops.Prepared, error) {
	points := e.pipeline.points
	// After a crash from here on, the steps that were waiting must not run a second time.
	if e.continued != nil && e.completed == 1 {
		if err := storePlan(points, nil); err != nil {
			return nil, err
		}
	}
	if e.entry.Outcome == recovery.Sending && e.completed > 0 {
		e.entry.Outcome = recovery.Running
		if err := points.Update(ctx, e.entry); err != nil {
			return nil, err
		}
		// Another plan may have paused while the queue was free, and only one can wait.
		if e.waitingPlan() != nil {
			return nil, ops.ErrPlanPaused
		}
	}
	return step.Prepare(ctx, progress)
}

// run runs one operation that has no steps, and compares its result with its preview.
func (e *execution) run(ctx context.Context, op *ops.Prepared) (recovery.Outcome, error) {
	e.ran = append(e.ran, op)
	err := e.transfer(ctx, op)
	if err == nil {
		err = op.Run(ctx, e.pipeline.writer())
	}

	ctx = context.WithoutCancel(ctx)
	before := e.now
	after, readErr := e.pipeline.position(ctx)
	e.now = after
	outcome, err := judge(op, before, after, errors.Join(err, readErr))
	if err == nil {
		e.result.StepsRun++
	}
	if op.Scope.Apart {
		return outcome, err
	}
	e.entry.Stop = after.stop
	e.conflicts = append(e.conflicts, after.newConflicts(before)...)
	if err == nil && e.result.Deviation == nil {
		e.result.Deviation = deviation(ctx, op, before, after)
	}
	return outcome, err
}

// judge takes a conflict for an outcome, not an error.
func judge(op *ops.Prepared, before, after position, err error) (recovery.Outcome, error) {
	isItsStop := after.stop != before.stop || ops.IsPartOfStop(op.Preview.Action)
	switch {
	case ops.WasCutShort(err) && len(op.Pushes) == 0:
		return recovery.Interrupted, err
	case after.stop != "" && isItsStop && !op.Scope.Apart && !op.Restores:
		if errors.Is(err, git.ErrFailed) && len(after.conflicts) > 0 {
			err = nil
		}
		return recovery.Stopped, err
	case err != nil:
		return recovery.Failed, err
	}
	return recovery.Completed, nil
}

// outcomeOf is that of a plan whose next step could not begin.
func outcomeOf(err error) recovery.Outcome {
	if ops.WasCutShort(err) {
		return recovery.Interrupted
	}
	return recovery.Failed
}

// record ends the journal's entry, and adds to the operation's error what it has left behind.
func (e *execution) record(ctx context.Context, outcome recovery.Outcome, err error) error {
	e.entry.Outcome = outcome
	err = errors.Join(err, e.recordPause())
	isUnfinished := outcome == recovery.Failed || outcome == recovery.Interrupted
	e.entry.HalfDone = isUnfinished && e.completed > 0
	if len(e.op.Steps) > 0 {
		// Undo must leave alone what only the steps that never ran could have written.
		e.entry.Scope = recovery.Scope{Apart: true}
		for _, op := range e.ran {
			e.entry.Scope = e.entry.Scope.Union(op.ScopeInPlan())
		}
	}
	// Git names a file that collides with a folder in a way that no preview can.
	e.entry.Scope.Paths = slices.Concat(e.entry.Scope.Paths, e.conflicts)

	// The record comes last, so that a crash at any earlier moment is announced.
	left, endErr := e.pipeline.points.End(ctx, e.entry, ops.Committing(e.ran))
	if endErr != nil {
		// Undo still works: it compares the point with the state that it finds.
		slog.Error("the result of an operation was not recorded", "point", e.entry.ID, "error", endErr)
	}
	// The user works on during a transfer, so what went meanwhile is no reason to take it
	// back. The loss has its own notice.
	if err == nil && left.Loss != nil && !e.entry.LeftQueue {
		e.result.Deviation = withLossNote(e.result.Deviation, *left.Loss)
	}
	e.settle(err)
	return withWayBack(err, e.entry.ID, left)
}
