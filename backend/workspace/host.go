package workspace

import (
	"context"

	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/view/worktrees"
)

// Host is all of a workspace that an agent is given. It can read and propose. It
// has no way to approve, and hands out nothing that has one.
type Host struct {
	pipeline *Pipeline
	checked  *Checked
	family   *family
	proposer plan.Proposer
}

// Host returns the view for one agent.
func (w *Workspace) Host(by plan.Proposer) Host {
	return Host{pipeline: w.Pipeline, checked: w.Checked, family: w.family, proposer: by}
}

// ClientHosts makes the view for each MCP client.
func (w *Workspace) ClientHosts() tools.Hosts {
	return func(client string) tools.Host {
		return w.Host(plan.Proposer{Origin: plan.FromMCP, Client: client})
	}
}

// Repository reads, and never reaches a server.
func (h Host) Repository() *git.Repository { return h.pipeline.repo }

// Past is shared by all agents, so that history is read once.
func (h Host) Past() *policy.Past { return &h.family.past }

// CheckOf says how much of a change is checked in the window.
func (h Host) CheckOf(change git.Change) tools.Check { return h.checked.now().checkOf(change) }

// Checked is the tree that committing the checked changes would make.
func (h Host) Checked(ctx context.Context) (git.Candidate, error) {
	return h.checked.candidate(ctx, h.pipeline.repo)
}

// Fetch moves remote branches, and nothing else.
func (h Host) Fetch(ctx context.Context) error {
	return h.pipeline.network.FetchQuietly(ctx, CurrentRemotes)
}

// Worktrees describes all of the repository's.
func (h Host) Worktrees(ctx context.Context) (worktrees.Survey, error) {
	return h.family.surveyor.Survey(ctx, h.pipeline.repo)
}

// Sibling makes MCP clients' views of another of them.
func (h Host) Sibling(w git.Worktree) tools.Hosts {
	return h.family.member(h.pipeline.repo.Sibling(w)).ClientHosts()
}

// RecoveryPoints lists this worktree's points, newest first.
func (h Host) RecoveryPoints() ([]tools.Point, error) {
	moments, err := h.pipeline.points.Timeline.List()
	var points []tools.Point
	for _, moment := range moments {
		point := tools.Point{
			ID:        string(moment.ID),
			Time:      moment.Time,
			Label:     moment.Label,
			Branch:    moment.Branch,
			Pinned:    moment.Pinned,
			Automatic: moment.Automatic,
			Loss:      moment.Loss != nil,
		}
		if operation := moment.Operation; operation != nil {
			point.SavedBefore = operation.Action
			point.Origin = operation.Origin
			point.Outcome = string(operation.Outcome)
		}
		if moment.Problem == nil {
			points = append(points, point)
		}
	}
	return points, err
}

// Propose makes a plan. An MCP client's stays out of sight until it asks for
// approval; small models forget that second call, so other agents' do not.
func (h Host) Propose(ctx context.Context, req plan.Request) (plan.Plan, error) {
	req, err := h.admit(ctx, req)
	if err != nil {
		return plan.Plan{}, err
	}
	draft := plan.Plan{Status: plan.AwaitingApproval, Proposer: h.proposer, Request: req}
	if h.proposer.Origin == plan.FromMCP {
		draft.Status = plan.Previewed
	}
	return h.pipeline.add(ctx, draft)
}

// admit returns an agent's request as it may be prepared.
func (h Host) admit(ctx context.Context, req plan.Request) (plan.Request, error) {
	if err := ops.CheckForAgents(req, h.proposer.Origin); err != nil {
		return plan.Request{}, err
	}
	return h.checked.now().narrowCommits(ctx, h.pipeline.repo, req)
}

// RequestApproval puts a plan before the user.
func (h Host) RequestApproval(id plan.ID) (plan.Plan, error) {
	if found, err := h.pipeline.plans.Get(id); err == nil && found.AskedIn != h.pipeline.root() {
		return plan.Plan{}, plan.ErrUnknown.With("id", id)
	}
	return h.pipeline.plans.RequestApproval(id)
}

// AwaitPlan returns a plan once it has ended, or as it is when ctx is done.
func (h Host) AwaitPlan(ctx context.Context, id plan.ID) (plan.Plan, error) {
	return h.pipeline.plans.Wait(ctx, id)
}

// IsUndone reports whether what a plan did has been taken back.
func (h Host) IsUndone(ran plan.Plan) bool { return h.pipeline.IsUndone(ran) }
