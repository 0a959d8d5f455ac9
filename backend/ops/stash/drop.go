package stash

import (
	"context"

	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const titleDropStash message.Key = "title.drop_stash"

// Drop removes a stash from the list.
var Drop = ops.Declare(ops.Declaration{Action: "stash_drop", InPlans: true}, prepareDrop)

func prepareDrop(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	stash, err := find(ctx, s, args.Target)
	if err != nil {
		return nil, err
	}
	bundle, err := stash.bundle(ctx, s.Scratch)
	if err != nil {
		return nil, err
	}
	p := stash.begin(s)
	p.Preview.Title = titleDropStash.With("name", stash.Message)
	p.Preview.Destructive = true
	p.Preview.GivesUp = plan.ForfeitStash
	p.Scope.Apart = true
	stash.addDrop(s, p)
	return p, p.ShowChanges(ctx, bundle.Base, bundle.Work)
}
