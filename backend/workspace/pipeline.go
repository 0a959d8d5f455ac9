package workspace

import (
	"cmp"
	"context"
	"errors"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	_ "belay/backend/ops/all" // so that every operation can be asked for
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
	"belay/backend/review"
)

// ErrNotAcknowledged refuses a destructive plan whose box was not ticked.
const ErrNotAcknowledged fault.Code = "not_acknowledged"

// Pipeline is the one path to a write:
//
//	prepare → plan → approve → queue → recheck → recovery point → journal → run → record
type Pipeline struct {
	repo    *git.Repository
	plans   *plan.Store
	points  *recovery.Store
	queue   queue.Queue
	network *Network
	log     *Log
	last    lastPreview
	// sibling finds the pipeline of another of the repository's worktrees.
	sibling func(context.Context, git.Path) (*Workspace, error)
	reviews *review.Reviewer
	pulls   *PullRequests
}

func (p *Pipeline) prepare(ctx context.Context, origin plan.Origin, req plan.Request) (*ops.Prepared, error) {
	repo := p.repo
	if origin == plan.FromUser {
		repo = repo.WithLazyFetch()
	}
	return ops.Prepare(ctx, ops.Sources{Repo: repo, Points: p.points, Forge: p.pulls.known}, origin, req)
}

// Preview says what a request would do. It makes no plan, and does not fetch.
func (p *Pipeline) Preview(ctx context.Context, origin plan.Origin, req plan.Request) (plan.Preview, error) {
	previewed, err := p.preview(ctx, plan.Plan{Proposer: plan.Proposer{Origin: origin}, Request: req})
	return previewed.Preview, err
}

func (p *Pipeline) preview(ctx context.Context, draft plan.Plan) (plan.Plan, error) {
	draft.AskedIn = cmp.Or(draft.AskedIn, p.root())
	prepared, home, err := p.prepareAnywhere(ctx, draft.Origin, &draft.Request)
	if err != nil {
		return plan.Plan{}, err
	}
	home.last.keep(prepared)
	draft.Worktree = home.root()
	draft.Preview = prepared.Preview
	return draft, nil
}

// prepareAnywhere hands a request on to the worktree in which it has to run, if that is another.
// It returns that one's pipeline, and changes the request to the one that was prepared there.
func (p *Pipeline) prepareAnywhere(ctx context.Context, origin plan.Origin, req *plan.Request) (*ops.Prepared, *Pipeline, error) {
	prepared, err := p.prepare(ctx, origin, *req)
	elsewhere, isElsewhere := errors.AsType[*ops.ElsewhereError](err)
	if !isElsewhere || len(req.Steps) > 0 {
		return prepared, p, err
	}
	other, openErr := p.sibling(ctx, elsewhere.Folder)
	if openErr != nil {
		return nil, nil, err // its folder has gone
	}
	elsewhere.Request.Reason = req.Reason
	*req = elsewhere.Request
	prepared, err = other.Pipeline.prepare(ctx, origin, *req)
	return prepared, other.Pipeline, err
}

// Propose makes a plan that awaits approval.
func (p *Pipeline) Propose(ctx context.Context, origin plan.Origin, req plan.Request) (plan.Plan, error) {
	return p.add(ctx, plan.Plan{Status: plan.AwaitingApproval, Proposer: plan.Proposer{Origin: origin}, Request: req})
}

// add previews a plan and stores it.
func (p *Pipeline) add(ctx context.Context, draft plan.Plan) (plan.Plan, error) {
	previewed, err := p.admit(ctx, draft)
	if err != nil {
		return plan.Plan{}, err
	}
	return p.plans.Add(previewed)
}

// admit previews a plan that there is room for. An agent's sync fetches first; the
// window has fetched for the user's, where it can ask for a password.
func (p *Pipeline) admit(ctx context.Context, draft plan.Plan) (plan.Plan, error) {
	if err := p.plans.CheckRoom(draft); err != nil {
		return plan.Plan{}, err
	}
	if draft.Origin.IsAgent() && ops.NeedsFetch(draft.Request) {
		if err := p.network.FetchQuietly(ctx, CurrentRemotes); err != nil {
			return plan.Plan{}, err
		}
	}
	if ops.NeedsForge(draft.Request) {
		if err := p.pulls.Refresh(ctx); err != nil {
			return plan.Plan{}, err
		}
	}
	return p.preview(ctx, draft)
}

// Refresh previews again what a plan meant, as a new plan from the same proposer,
// with the user's edits.
func (p *Pipeline) Refresh(ctx context.Context, id plan.ID, edits plan.Edits) (plan.Plan, error) {
	old, err := p.plans.Get(id)
	if err != nil {
		return plan.Plan{}, err
	}
	if err := p.network.fetchIfRefused(ctx, old); err != nil {
		return plan.Plan{}, err
	}
	request, err := ops.Edited(old.Preview.Pinned, edits)
	if err != nil {
		return plan.Plan{}, err
	}
	draft := plan.Plan{Status: plan.AwaitingApproval, Proposer: old.Proposer, AskedIn: old.AskedIn, Request: request, Members: old.Members}
	fresh, err := p.admit(ctx, draft)
	if err != nil {
		isFinal := ctx.Err() == nil && !isBreakdown(err) && !errors.Is(err, commit.ErrNoMessage) // the user can still write one
		if isFinal {
			_, _ = p.plans.Withdraw(id, plan.Stale) // it was just found
		}
		return plan.Plan{}, err
	}
	if old.Origin.IsAgent() && hasOtherEffect(old.Preview, fresh.Preview) {
		fresh.Request.Reason = "" // it was given for what the old preview showed
		fresh.Preview.Pinned.Reason = ""
		fresh.Preview.Warn(noteProposedEarlier.With())
	}
	if fresh, err = p.plans.Add(fresh); err != nil {
		return plan.Plan{}, err
	}
	_, err = p.plans.Replace(id, fresh.ID)
	return fresh, err
}

// Perform runs a person's own click at once if it is harmless. Otherwise the
// plan that it returns awaits approval.
func (p *Pipeline) Perform(ctx context.Context, req plan.Request) (plan.Plan, error) {
	proposed, err := p.Propose(ctx, plan.FromUser, req)
	if err != nil || !proposed.Preview.IsHarmless() {
		return proposed, err
	}
	return p.Approve(ctx, proposed.ID, false)
}

// RunUnattended is for the user's own program, which nobody has to approve. A plan
// that another writer made stale while it waited its turn is made again.
func (p *Pipeline) RunUnattended(ctx context.Context, req plan.Request) (ended plan.Plan, err error) {
	const tries = 5
	for range tries {
		ended, err = p.Propose(ctx, plan.FromCommandLine, req)
		if err == nil {
			ended, err = p.Approve(ctx, ended.ID, true)
		}
		if err != nil || ended.Status != plan.Stale {
			break
		}
	}
	return ended, err
}

// Approve runs a plan, if the state is still the one that was previewed. Only a
// person's act, or their own program, may lead here. How the plan ended is in its
// status; an error means that it was left as it was.
func (p *Pipeline) Approve(ctx context.Context, id plan.ID, acknowledged bool) (plan.Plan, error) {
	turn, err := p.queue.Enter(ctx)
	if err != nil {
		return plan.Plan{}, err
	}
	defer turn.Leave()

	approved, err := p.plans.Get(id)
	switch {
	case err != nil:
		return plan.Plan{}, err
	case approved.Status != plan.AwaitingApproval:
		return approved, plan.ErrNotWaiting.With("status", approved.Status)
	case approved.Preview.Destructive && !acknowledged:
		return approved, ErrNotAcknowledged
	}
	if err := p.recordCrash(ctx); err != nil {
		return approved, err
	}

	prepared, err := p.recheck(ctx, approved)
	if err != nil {
		return approved, err
	}
	if prepared == nil {
		return p.plans.Withdraw(id, plan.Stale)
	}
	defer prepared.Close()
	if started, err := p.plans.Start(id); err != nil {
		return started, err
	}

	result, outcome, err := p.execute(ctx, turn, approved.Proposer, prepared)
	result.Error = fault.From(err)
	switch {
	case outcome == recovery.Stopped:
		return p.plans.Finish(id, plan.NeedsAttention, result)
	case err == nil:
		return p.plans.Finish(id, plan.Completed, result)
	case errors.Is(err, context.Canceled):
		return p.plans.Finish(id, plan.Cancelled, result)
	}
	return p.plans.Finish(id, plan.Failed, result)
}

// IsUndone reports whether what a plan did has been taken back, by any process.
func (p *Pipeline) IsUndone(ran plan.Plan) bool {
	return ran.Result.RecoveryPoint != "" && p.points.Journal.IsUndone(recovery.ID(ran.Result.RecoveryPoint))
}

func (p *Pipeline) writer() *write.Writer { return write.New(p.repo, p.log.add, p.queue.Marker()) }

func (p *Pipeline) root() git.Path { return git.Path(p.repo.Root()) }
