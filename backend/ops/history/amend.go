package history

import (
	"context"

	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const amendAction plan.Action = "amend"

// Amend replaces the last commit with one that also has the chosen files.
var Amend = ops.Declare(ops.Declaration{Action: amendAction, ForAssistant: true, InPlans: true, AtStop: true}, prepareAmend)

// AmendArgs are those of [Amend].
type AmendArgs struct {
	commit.AmendArgs
	Carrying
}

func prepareAmend(ctx context.Context, s *state.State, args AmendArgs) (*ops.Prepared, error) {
	p, err := commit.PrepareAmend(ctx, s, args.AmendArgs)
	if err != nil {
		return nil, err
	}
	again := ops.NewRequest(amendAction, AmendArgs{AmendArgs: args.AmendArgs, Carrying: alone})
	return args.carry(ctx, s, p, again, depths{s.Head.Commit: 0})
}
