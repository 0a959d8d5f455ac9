package workspace

import (
	"context"
	"errors"
	"log/slog"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
)

// ErrNotAcknowledged refuses a destructive plan whose box was not ticked.
const ErrNotAcknowledged fault.Code = "not_acknowledged"

// Pipeline is the one path to a write:
//
//	prepare → plan → approve → queue → recheck → recovery point → journal → run → record
type Pipeline struct {
	repo   *git.Repository
	plans  *plan.Store
	points *recovery.Store
	queue  queue.Queue
}

// Preview says what a request would do, and makes no plan.
func (p *Pipeline) Preview(ctx context.Context, req plan.Request) (plan.Preview, error) {
	prepared, err := ops.Prepare(ctx, p.repo, p.points, req)
	return prepared.Preview, err
}

// Propose makes a plan that awaits approval. It only reads.
func (p *Pipeline) Propose(ctx context.Context, origin plan.Origin, req plan.Request) (plan.Plan, error) {
	repo := p.repo
	if origin == plan.FromUser {
		repo = repo.WithLazyFetch()
	}
	prepared, err := ops.Prepare(ctx, repo, p.points, req)
	if err != nil {
		return plan.Plan{}, err
	}
	return p.plans.Add(plan.Plan{
		Status: plan.AwaitingApproval, Origin: origin, Request: req,
		Preview: prepared.Preview, Fingerprint: prepared.Fingerprint,
	})
}

// Perform runs a person's own click at once if it is harmless. Otherwise the
// plan that it returns awaits approval.
func (p *Pipeline) Perform(ctx context.Context, req plan.Request) (plan.Plan, error) {
	proposed, err := p.Propose(ctx, plan.FromUser, req)
	if err != nil || proposed.Preview.Destructive {
		return proposed, err
	}
	return p.Approve(ctx, proposed.ID, false)
}

// Approve runs a plan, if the state is still the one that was previewed. Only a
// person's act may lead here. How the plan ended is in its status; an error
// means that it was left as it was.
func (p *Pipeline) Approve(ctx context.Context, id plan.ID, acknowledged bool) (plan.Plan, error) {
	leave, err := p.queue.Enter(ctx)
	if err != nil {
		return plan.Plan{}, err
	}
	defer leave()

	approved, err := p.plans.Get(id)
	switch {
	case err != nil:
		return plan.Plan{}, err
	case approved.Status != plan.AwaitingApproval:
		return approved, plan.ErrNotWaiting.With("status", approved.Status)
	case approved.Preview.Destructive && !acknowledged:
		return approved, ErrNotAcknowledged
	}
	prepared, err := ops.Prepare(ctx, p.repo, p.points, approved.Request)
	if ctx.Err() != nil {
		return approved, ctx.Err()
	}
	if err != nil || prepared.Fingerprint != approved.Fingerprint {
		return p.plans.Withdraw(id, plan.Stale)
	}
	if started, err := p.plans.Start(id); err != nil {
		return started, err
	}

	result, err := p.run(ctx, approved.Origin, prepared)
	result.Error = fault.From(err)
	switch {
	case err == nil:
		return p.plans.Finish(id, plan.Completed, result)
	case errors.Is(err, context.Canceled):
		return p.plans.Finish(id, plan.Cancelled, result)
	}
	return p.plans.Finish(id, plan.Failed, result)
}

func (p *Pipeline) run(ctx context.Context, origin plan.Origin, prepared ops.Prepared) (plan.Result, error) {
	entry, err := p.points.Begin(ctx, recovery.Entry{
		Action: string(prepared.Preview.Action), Title: prepared.Preview.Title, Origin: string(origin),
		Undoes: prepared.Undoes, Scope: prepared.Scope,
	})
	if err != nil {
		return plan.Result{}, err
	}
	runErr := prepared.Run(ctx, write.New(p.repo, p.queue.Marker()))

	// Whatever happened, and even if it was cancelled, it must be recorded.
	ctx = context.WithoutCancel(ctx)
	result, outcome := plan.Result{RecoveryPoint: string(entry.ID)}, recovery.Failed
	if runErr == nil {
		outcome, result.Deviated = recovery.Completed, p.deviates(ctx, prepared.Preview)
	}
	if err := p.points.Finish(ctx, entry, outcome); err != nil {
		// Undo still works: it compares the point with the state that it finds.
		slog.Error("the result of an operation was not recorded", "point", entry.ID, "error", err)
	}
	return result, runErr
}

func (p *Pipeline) deviates(ctx context.Context, preview plan.Preview) bool {
	head, err := p.repo.Head(ctx)
	if err != nil {
		return true
	}
	tree, err := p.repo.TreeOf(ctx, head.Commit)
	return err != nil || tree != preview.ResultTree
}
