package branch

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// Reasons not to update a branch.
const (
	ErrUpdateCurrent  fault.Code = "update_current"
	ErrNoUpstream     fault.Code = "update_no_upstream"
	ErrUpstreamGone   fault.Code = "update_upstream_gone"
	ErrAlreadyUpdated fault.Code = "update_nothing_new"
	ErrNoFastForward  fault.Code = "update_diverged"
)

const titleUpdate message.Key = "title.update_branch"

// Update fast-forwards a branch that is not checked out to its upstream.
var Update = ops.Declare(ops.Declaration{
	Action:    "branch_update",
	Hint:      "branch_update fast-forwards a branch that is not checked out to its upstream.",
	ForAgents: true,
	Fetches:   true,
	InPlans:   true,
}, prepareUpdate)

// UpdateArgs are those of [Update].
type UpdateArgs struct {
	Target string `json:"target" help:"the one to act on"`
}

func prepareUpdate(ctx context.Context, s *state.State, args UpdateArgs) (*ops.Prepared, error) {
	branch, err := s.ExistingRef(git.Branch, args.Target)
	if err != nil {
		return nil, err
	}
	name := branch.Name.Short()
	if branch.Name == s.FinalHead("").Branch {
		return nil, ErrUpdateCurrent.With("branch", name)
	}
	if err := s.CheckFree(ctx, branch.Name); err != nil {
		return nil, err
	}
	upstream, err := upstreamOf(ctx, s, branch.Name)
	if err != nil {
		return nil, err
	}
	other := upstream.Name.Short()
	base, err := s.Scratch.MergeBase(ctx, branch.Commit, upstream.Commit)
	switch {
	case err != nil:
		return nil, err
	case base == upstream.Commit:
		return nil, ErrAlreadyUpdated.With("branch", name, "other", other)
	case base != branch.Commit:
		return nil, ErrNoFastForward.With("branch", name, "other", other)
	}

	update := write.RefUpdate{Name: branch.Name, From: branch.ID, To: upstream.Commit}
	p := ops.BeginRefUpdate(s, update, "branch: Fast-forward to "+other)
	p.Preview.Title = titleUpdate.With("branch", name, "other", other)
	p.Preview.Target = upstream.Commit
	added := git.Between(branch.Commit, upstream.Commit)
	if p.Preview.Added, err = s.Scratch.Count(ctx, added); err != nil {
		return nil, err
	}
	next, err := p.Next(ctx)
	if err != nil {
		return nil, err
	}
	before := describe.Graph{Head: s.Head, Base: base}
	after := describe.Graph{Head: s.Head, Refs: next.Refs, Base: base, Bands: []describe.Band{{Commits: added, Fate: plan.Added}}}
	return p, describe.Graphs(ctx, s, &p.Preview, before, after)
}

// upstreamOf returns the ref that mirrors a branch's upstream, as of the last fetch.
func upstreamOf(ctx context.Context, s *state.State, branch git.RefName) (git.Ref, error) {
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return git.Ref{}, err
	}
	upstream := remotes.Upstream(branch)
	if upstream.Remote == "" {
		return git.Ref{}, ErrNoUpstream.With("branch", branch.Short())
	}
	tracking := s.Refs.Find(remotes.Tracking(upstream))
	if tracking.Name == "" {
		return git.Ref{}, ErrUpstreamGone.With("branch", branch.Short(), "other", upstream)
	}
	return tracking, nil
}
