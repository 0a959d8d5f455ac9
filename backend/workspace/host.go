package workspace

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
)

// Host is all of a workspace that an agent is given. It can read and propose. It
// has no way to approve, and hands out nothing that has one.
type Host struct {
	pipeline *Pipeline
	checked  *Checked
	origin   plan.Origin
}

// agentActions leaves out the steps of a conflict, which are the user's to take.
var agentActions = []plan.Action{
	plan.Sync, plan.SyncMerge, plan.SyncRebase, plan.SyncRemote, plan.SyncLocal,
	plan.Merge, plan.Rebase, plan.ResetSoft, plan.ResetMixed, plan.ResetHard, plan.Revert, plan.CherryPick,
	plan.Checkout, plan.BranchCreate, plan.BranchDelete, plan.StashPush, plan.StashApply, plan.Discard, plan.Commit,
	plan.WorktreeCreate, plan.WorktreeRemove, plan.Restore, plan.Undo,
}

// Host returns the view for one agent.
func (w *Workspace) Host(origin plan.Origin) Host {
	return Host{pipeline: w.Pipeline, checked: &w.Checked, origin: origin}
}

// Repository reads, and never reaches a server.
func (h Host) Repository() *git.Repository { return h.pipeline.repo }

// IsChecked reports whether a changed file is checked in the window.
func (h Host) IsChecked(path git.Path) bool { return h.checked.has(path) }

// Actions lists what can be proposed.
func (Host) Actions() []plan.Action { return slices.Clone(agentActions) }

// Propose makes a plan.
func (h Host) Propose(ctx context.Context, req plan.Request) (plan.Plan, error) {
	if !slices.Contains(agentActions, req.Action) {
		return plan.Plan{}, ops.ErrUnknownAction.With("action", req.Action, "known", agentActions)
	}
	return h.pipeline.Propose(ctx, h.origin, req)
}

// RequestApproval puts a plan before the user.
func (h Host) RequestApproval(id plan.ID) (plan.Plan, error) {
	return h.pipeline.plans.RequestApproval(id)
}

// AwaitPlan returns a plan once it has ended, or as it is when ctx is done.
func (h Host) AwaitPlan(ctx context.Context, id plan.ID) (plan.Plan, error) {
	return h.pipeline.plans.Wait(ctx, id)
}
