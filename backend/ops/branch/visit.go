package branch

import (
	"cmp"
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// ErrNoWayBack refuses to leave a commit that has neither a branch nor, as yet, an id.
const ErrNoWayBack fault.Code = "no_way_back"

// Visit checks a branch out, runs a request there, and returns to where HEAD is now.
func Visit(ctx context.Context, s *state.State, name git.RefName, request plan.Request) (*ops.Prepared, error) {
	if s.Head.Branch == "" && s.Scratch.IsStandIn(s.Head.Commit) {
		return nil, ErrNoWayBack.With("branch", name.Short())
	}
	return ops.Compose(ctx, s,
		Checkout.Request(CheckoutArgs{Target: name.Typed()}),
		request,
		Checkout.Request(CheckoutArgs{Target: cmp.Or(s.Head.Branch.Typed(), string(s.Head.Commit))}),
	)
}
