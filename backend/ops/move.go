package ops

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// BeginMove starts an operation that takes the current branch from where it is to tip.
// Commits that leave it count as dropped, unless one of keepers reaches them.
func BeginMove(ctx context.Context, s *state.State, tip git.Hash, keepers ...git.Hash) (_ *Prepared, err error) {
	now := s.Head.Commit
	p := Begin(s)
	p.Head.Commit = tip
	p.Forecast.Head = tip
	p.Scope.Refs = []git.RefName{s.Head.Ref()}

	base, err := s.Scratch.MergeBase(ctx, now, tip)
	if err != nil {
		return nil, err
	}
	if p.Preview.ResultTree, err = s.Scratch.TreeOf(ctx, tip); err != nil {
		return nil, err
	}
	added := git.Between(now, tip)
	if p.Preview.Added, err = s.Scratch.Count(ctx, added); err != nil {
		return nil, err
	}
	dropped := git.Range{Include: []git.Hash{now}, Exclude: append([]git.Hash{tip}, keepers...)}
	if p.Preview.Dropped, err = describe.Dropped(ctx, s, &p.Preview, dropped); err != nil {
		return nil, err
	}

	before := describe.Graph{Head: s.Head, Base: base, Bands: []describe.Band{{Commits: dropped, Fate: plan.Dropped}}}
	if len(keepers) > 0 {
		kept, err := keptCommits(ctx, s, git.Between(tip, now), dropped)
		if err != nil {
			return nil, err
		}
		before.Bands = append(before.Bands, describe.Band{Commits: kept})
	}
	after := describe.Graph{Head: p.Head, Base: base, Bands: []describe.Band{{Commits: added, Fate: plan.Added}}}
	return p, describe.Graphs(ctx, s, &p.Preview, before, after)
}

// keptCommits are those of leaving that are not dropped.
func keptCommits(ctx context.Context, s *state.State, leaving, dropped git.Range) (git.Range, error) {
	nodes, err := s.Scratch.Walk(ctx, git.WalkRequest{Range: dropped, Limit: -1})
	if err != nil || len(nodes) == 0 {
		return leaving, err
	}
	isDropped := map[git.Hash]bool{}
	var parents []git.Hash
	for _, node := range nodes {
		isDropped[node.ID] = true
		parents = append(parents, node.Parents...)
	}
	leaving.Include = slices.DeleteFunc(parents, func(id git.Hash) bool { return isDropped[id] })
	return leaving, nil
}

// BeginSwitch starts an operation that takes HEAD to another branch or commit. It
// drops only the commits that nothing else reaches.
func BeginSwitch(ctx context.Context, s *state.State, next git.Head) (_ *Prepared, err error) {
	p := Begin(s)
	p.Head = next
	p.Forecast.Head = next.Commit
	if p.Preview.ResultTree, err = s.Scratch.TreeOf(ctx, next.Commit); err != nil {
		return nil, err
	}

	orphans := git.Range{Include: []git.Hash{s.Head.Commit}, Exclude: append(s.Refs.Tips(git.AnyRef), next.Commit)}
	if err := describe.Orphans(ctx, s, &p.Preview, orphans); err != nil {
		return nil, err
	}
	before := describe.Graph{Head: s.Head, Base: s.Head.Commit}
	if p.Preview.Dropped > 0 {
		before.Bands = []describe.Band{{Commits: orphans, Fate: plan.Dropped}}
		if before.Base, err = describe.CommitBelow(ctx, s, orphans); err != nil {
			return nil, err
		}
	}
	after := describe.Graph{Head: next, Base: next.Commit}
	return p, describe.Graphs(ctx, s, &p.Preview, before, after)
}
