package land

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/ops/branch"
	"belay/backend/ops/chain"
	"belay/backend/ops/describe"
	"belay/backend/plan"
)

// prepareApart is for a branch that is not checked out. It is moved with no file touched, unless
// the work conflicts. Then it is checked out for as long as that takes.
func (l landing) prepareApart(ctx context.Context) (*ops.Prepared, error) {
	s := l.state
	build := l.joined
	if l.method == byRebase {
		build = l.copies
	}
	commits, isClean, err := build(ctx)
	if err != nil {
		return nil, err
	}
	if !isClean {
		return branch.Visit(ctx, s, l.onto.Name, l.alone())
	}

	p := ops.Begin(s)
	p.Scope.Apart = true
	commits.Move(p, l.onto.Name, l.onto.ID)
	p.Run = func(ctx context.Context, w *write.Writer) error {
		tip, err := commits.Make(ctx, w)
		if err != nil {
			return err
		}
		return w.UpdateRefs(ctx, "merge "+l.name()+": Landed", []write.RefUpdate{{Name: l.onto.Name, From: l.onto.ID, To: tip}})
	}
	added := git.Between(l.onto.Commit, commits.Tip)
	if p.Preview.Added, err = s.Scratch.Count(ctx, added); err != nil {
		return nil, err
	}
	next, err := p.Next(ctx)
	if err != nil {
		return nil, err
	}
	before := describe.Graph{Head: s.Head, Base: l.onto.Commit}
	after := describe.Graph{Head: s.Head, Refs: next.Refs, Base: l.onto.Commit, Bands: []describe.Band{{Commits: added, Fate: plan.Added}}}
	if err := describe.Graphs(ctx, s, &p.Preview, before, after); err != nil {
		return nil, err
	}
	return p, p.ShowChanges(ctx, l.onto.Commit, commits.Tree)
}

// joined makes the one commit of a merge or a squash, unless that conflicts.
func (l landing) joined(ctx context.Context) (_ *chain.Chain, isClean bool, _ error) {
	commits, err := chain.On(ctx, l.state, l.onto.Commit)
	if err != nil {
		return nil, false, err
	}
	merged, err := l.state.Scratch.MergeCommits(ctx, l.onto.Commit, l.work.Tip)
	if err != nil || len(merged.Conflicts) > 0 || l.args.From != "" {
		return nil, false, err
	}
	text, err := l.message(ctx)
	switch {
	case err != nil:
		return nil, false, err
	case l.method == byMerge:
		return commits, true, commits.Commit(text, merged.Tree, l.work)
	case merged.Tree == commits.Tree:
		return nil, false, l.nothingNew()
	}
	return commits, true, commits.Commit(text, merged.Tree, nil)
}

// copies makes the commits of a rebase, unless one conflicts. Those that are in place already stay.
func (l landing) copies(ctx context.Context) (_ *chain.Chain, isClean bool, _ error) {
	s := l.state
	originals, err := s.Scratch.CommitsToRebase(ctx, l.onto.Commit, l.tip)
	if err != nil {
		return nil, false, err
	}
	commits, err := chain.On(ctx, s, l.onto.Commit)
	if err != nil {
		return nil, false, err
	}
	for _, picked := range originals {
		if isClean, err := commits.Pick(ctx, picked); !isClean {
			return nil, false, err
		}
	}
	committed, err := s.Scratch.TreeOf(ctx, l.tip)
	if err != nil {
		return nil, false, err
	}
	merged, err := s.Scratch.MergeTrees(ctx, committed, commits.Tree, l.work.Tree)
	switch {
	case err != nil || len(merged.Conflicts) > 0:
		return nil, false, err
	case merged.Tree != commits.Tree:
		return commits, true, commits.Commit(l.workMessage(), merged.Tree, nil)
	case commits.Tip == l.onto.Commit:
		return nil, false, l.nothingNew()
	}
	return commits, true, nil
}
