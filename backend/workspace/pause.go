package workspace

import (
	"context"
	"reflect"
	"slices"

	"belay/backend/fault"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// recordPause stores what is left of a plan, now that the operation has ended. While a
// plan waits, each of its entries counts as stopped.
func (e *execution) recordPause() error {
	if e.leavesPlanAlone() {
		return nil
	}
	paused, err := e.pausedPlan()
	if err != nil {
		return err
	}
	if err := storePlan(e.pipeline.points, paused); err != nil {
		return err
	}
	e.now.plan = paused
	if paused != nil && paused.Root == e.entry.Root() && e.entry.Outcome == recovery.Completed {
		e.entry.Outcome = recovery.Stopped
	}
	return nil
}

func (e *execution) leavesPlanAlone() bool {
	hasProgressed := e.completed > 0 || e.entry.Outcome == recovery.Completed || e.entry.Outcome == recovery.Stopped
	// A recovery point holds the record, and so a way back brings its own.
	return e.op.Restores || e.op.DropsPlan || !hasProgressed
}

// pausedPlan returns the plan that waits after the operation, if any.
func (e *execution) pausedPlan() (*recovery.PausedPlan, error) {
	waiting := e.waitingPlan()
	var paused recovery.PausedPlan
	switch {
	case e.continued != nil && e.isPaused:
		paused = recovery.PausedPlan{Title: e.continued.Title, Origin: e.continued.Origin}
	case waiting == nil && e.isPaused:
		paused = recovery.PausedPlan{Title: e.entry.Title, Origin: e.entry.Origin}
	case waiting == nil:
		return nil, nil
	case e.op.Continues == waiting.Root:
		paused = *waiting
	case waiting.Stop != "" && waiting.Stop == e.before.stop && waiting.Stop != e.now.stop:
		return nil, nil // something else, such as a reset, has given up its stop
	default:
		return waiting, nil
	}

	var own []recovery.WaitingStep
	for _, step := range e.rest {
		stored, err := step.Waiting()
		if err != nil {
			return nil, err
		}
		own = append(own, stored)
	}
	paused.Root = e.entry.Root()
	paused.Rest = slices.Concat(own, paused.Rest)
	// A stop that was ended in a terminal stays on record, so that Continue warns of it.
	if e.now.stop != "" || paused.Stop == e.before.stop {
		paused.Stop = e.now.stop
		paused.AbortsTo = e.now.abortsTo
		paused.Branch = e.now.branch
	}
	if e.now.stop == "" && len(paused.Rest) == 0 {
		return nil, nil
	}
	return &paused, nil
}

// waitingPlan returns the plan that is paused, unless its steps are the operation's own.
func (e *execution) waitingPlan() *recovery.PausedPlan {
	waiting := e.before.plan
	if waiting != nil && e.continued != nil && waiting.Root == e.continued.Root {
		return nil
	}
	return waiting
}

// storePlan replaces the worktree's paused plan. The caller holds the queue.
func storePlan(points *recovery.Store, paused *recovery.PausedPlan) error {
	pending, err := points.Pending.Read()
	if err != nil || reflect.DeepEqual(pending.Plan, paused) {
		return err
	}
	pending.Plan = paused
	return points.Pending.Write(pending)
}

// settle ends the plans that waited at a stop which the operation has left, or for steps
// that it has run or given up.
func (e *execution) settle(err error) {
	hasEndedPlan := e.before.plan != nil && e.now.plan == nil
	if e.now.stop == e.before.stop && !hasEndedPlan && e.continued == nil {
		return
	}
	reached := 0
	if e.continued != nil {
		reached = e.result.Step
	}
	e.pipeline.plans.Settle(e.pipeline.root(), func(stopped plan.Plan) plan.Settlement {
		switch {
		case e.now.holdsUp(stopped):
			return plan.Settlement{Status: plan.NeedsAttention, Error: fault.From(err), Step: reached}
		case e.op.DropsPlan, !e.pipeline.isPartOf(stopped, e.op.Continues):
			return plan.Settlement{Status: plan.Cancelled}
		case e.continued != nil && err != nil:
			return plan.Settlement{Status: plan.Failed, Error: fault.From(err), Step: reached}
		}
		return plan.Settlement{Status: plan.Completed}
	})
}

// isPartOf reports whether a plan ran as a part of the operation that began with root. Any
// other that still needs attention was given up, perhaps by another process.
func (p *Pipeline) isPartOf(stopped plan.Plan, root recovery.ID) bool {
	entry, err := p.points.Journal.Entry(recovery.ID(stopped.Result.RecoveryPoint))
	return err == nil && entry.Root() == root
}

// settleEndedOutside ends the plans that waited with a paused one whose stop was ended in
// a terminal. It reports whether there is such a one.
func (p *Pipeline) settleEndedOutside(ctx context.Context, now position) (bool, error) {
	ended := now.pending.Plan
	if ended == nil || now.plan != nil {
		return false, nil
	}
	refs, err := p.repo.Refs(ctx)
	if err != nil {
		return false, err
	}
	wasAborted := ended.WasAborted(now.stop, now.tipOf(ended.Branch, refs))
	p.plans.Settle(p.root(), func(stopped plan.Plan) plan.Settlement {
		if wasAborted || !p.isPartOf(stopped, ended.Root) {
			return plan.Settlement{Status: plan.Cancelled}
		}
		return plan.Settlement{Status: plan.Completed}
	})
	return true, nil
}
