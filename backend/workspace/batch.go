package workspace

import (
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
)

// Reasons why plans cannot be approved together.
const (
	ErrNotHarmless         fault.Code = "not_harmless"
	ErrNotHarmlessTogether fault.Code = "not_harmless_together"
)

// Batch previews several harmless plans as they would run one after another, in the order
// in which they were proposed. It returns one plan for each worktree, which still awaits
// approval. Approving that runs its members, with one recovery point and one Undo.
func (w *Workspace) Batch(ctx context.Context, ids []plan.ID) (batches []plan.Plan, err error) {
	groups, err := w.groupByWorktree(ids)
	if err != nil {
		return nil, err
	}
	for _, members := range groups {
		batch, err := w.PipelineOf(members[0].ID).batch(ctx, members)
		if err != nil {
			for _, made := range batches {
				_, _ = w.Plans.Withdraw(made.ID, plan.Cancelled) // it was just added
			}
			return nil, err
		}
		batches = append(batches, batch)
	}
	return batches, nil
}

func (w *Workspace) groupByWorktree(ids []plan.ID) (groups [][]plan.Plan, _ error) {
	for _, id := range ids {
		member, err := w.Plans.Get(id)
		switch {
		case err != nil:
			return nil, err
		case member.Status != plan.AwaitingApproval, len(member.Members) > 0:
			return nil, plan.ErrNotWaiting.With("status", member.Status)
		case !member.Preview.IsHarmless():
			return nil, &fault.Error{Code: ErrNotHarmless, Message: ErrNotHarmless.With().Message.About(member.Preview.Title)}
		}
	}
	groupOf := map[git.Path]int{}
	for _, member := range w.Plans.List() {
		if !slices.Contains(ids, member.ID) {
			continue
		}
		if _, isKnown := groupOf[member.Worktree]; !isKnown {
			groupOf[member.Worktree] = len(groups)
			groups = append(groups, nil)
		}
		i := groupOf[member.Worktree]
		groups[i] = append(groups[i], member)
	}
	return groups, nil
}

func (p *Pipeline) batch(ctx context.Context, members []plan.Plan) (plan.Plan, error) {
	draft := plan.Plan{Status: plan.AwaitingApproval, Proposer: proposerOf(members)}
	for _, member := range members {
		if err := p.checkUpToDate(ctx, member); err != nil {
			return plan.Plan{}, err
		}
		steps := member.Preview.Pinned.Steps
		if len(steps) == 0 {
			steps = []plan.Request{member.Preview.Pinned}
		}
		draft.Request.Steps = append(draft.Request.Steps, steps...)
		draft.Members = append(draft.Members, plan.Member{ID: member.ID, Steps: len(steps)})
	}
	if len(members) == 1 {
		draft.Request = members[0].Preview.Pinned // it may be an action that only runs alone
	}
	previewed, err := p.preview(ctx, draft)
	if err != nil {
		return plan.Plan{}, err
	}
	if !previewed.Preview.IsHarmless() {
		return plan.Plan{}, ErrNotHarmlessTogether
	}
	return p.plans.Add(previewed)
}

// checkUpToDate makes an outdated member stale. A batch previews its request afresh, and
// would otherwise report as done something else than its proposer was shown.
func (p *Pipeline) checkUpToDate(ctx context.Context, member plan.Plan) error {
	prepared, err := p.recheck(ctx, member)
	if err != nil {
		return err
	}
	if prepared == nil {
		_, _ = p.plans.Withdraw(member.ID, plan.Stale) // it was just listed
		return plan.ErrNotWaiting.With("status", plan.Stale)
	}
	prepared.Close()
	return nil
}

// proposerOf names every client. If any member is an agent's, all get an agent's limits.
func proposerOf(members []plan.Plan) plan.Proposer {
	origin := members[0].Origin
	var clients []string
	for _, member := range members {
		if !origin.IsAgent() {
			origin = member.Origin
		}
		if member.Client != "" && !slices.Contains(clients, member.Client) {
			clients = append(clients, member.Client)
		}
	}
	return plan.Proposer{Origin: origin, Client: strings.Join(clients, ", ")}
}
