package history

import (
	"context"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/chain"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// beginCopying starts an operation that takes the current branch to a chain which ends with the
// tree that it has now. So neither the index nor a file changes. It describes the result as a
// change from the head shown.
func beginCopying(ctx context.Context, s *state.State, copies *chain.Chain, shown git.Head) (_ *ops.Prepared, err error) {
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Head.Commit = copies.Tip
	p.Forecast.Head = copies.Tip
	copies.Move(p, s.Head.Ref(), s.Head.Commit)

	replaced := git.Between(copies.Tip, shown.Commit)
	if p.Preview.Rewritten, err = describe.Rewritten(ctx, s, &p.Preview, replaced); err != nil {
		return nil, err
	}
	kept, err := s.Scratch.MergeBase(ctx, copies.Tip, shown.Commit)
	if err != nil {
		return nil, err
	}
	before := describe.Graph{Head: shown, Base: kept, Bands: []describe.Band{{Commits: replaced}}}
	after := describe.Graph{Head: p.Head, Base: kept, Bands: []describe.Band{{Commits: git.Between(kept, copies.Tip), Fate: plan.Rewritten}}}
	return p, describe.Graphs(ctx, s, &p.Preview, before, after)
}
