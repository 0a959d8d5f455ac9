package land

import (
	"context"
	"fmt"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/plan"
)

// prepareHere is for the branch that is checked out. Git does the work, so a conflict is a stop like any other.
func (l landing) prepareHere(ctx context.Context) (*ops.Prepared, error) {
	s := l.state
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	if l.method == byRebase {
		return l.prepareCopies(ctx)
	}
	whole, err := l.target(ctx)
	if err != nil {
		return nil, err
	}
	text, err := l.message(ctx)
	if err != nil {
		return nil, err
	}
	if l.method == bySquash {
		return history.PrepareSquash(ctx, s, whole, l.base, text)
	}
	merging := history.Merging{AlwaysCommits: true, Message: text}
	if l.work.Len() > 0 {
		merging.Unmade = l.work
	}
	return merging.Prepare(ctx, s, whole)
}

// prepareCopies makes all the commits at once, or if one conflicts, picks them one by one.
func (l landing) prepareCopies(ctx context.Context) (*ops.Prepared, error) {
	copies, isClean, err := l.copies(ctx)
	switch {
	case err != nil:
		return nil, err
	case isClean:
		return copies.FastForward(ctx, l.title())
	}

	commits, err := l.state.Scratch.CommitsToRebase(ctx, l.onto.Commit, l.tip)
	if err != nil {
		return nil, err
	}
	isIdle, err := l.idlePicks(ctx, commits)
	if err != nil {
		return nil, err
	}
	var steps []plan.Request
	for i, picked := range commits {
		if isIdle[picked.ID] {
			continue
		}
		target := string(picked.ID)
		if picked.IsStandIn() {
			target = fmt.Sprintf("%s~%d", l.args.Target, len(commits)-1-i)
		}
		steps = append(steps, history.CherryPick.Request(history.PickArgs{TargetArgs: history.TargetArgs{Target: target}}))
	}
	if l.work.Len() > 0 {
		l.args.Method = string(bySquash)
		l.args.From = string(l.tip)
		l.args.Message = l.workMessage()
		steps = append(steps, l.alone())
	}
	return ops.Compose(ctx, l.state, steps...)
}

// idlePicks finds the commits that would change nothing, and which a cherry-pick would refuse.
func (l landing) idlePicks(ctx context.Context, commits []git.Commit) (map[git.Hash]bool, error) {
	scratch := l.state.Scratch
	isIdle := map[git.Hash]bool{}
	tree := l.state.TreeID
	for _, picked := range commits {
		before, err := scratch.TreeOf(ctx, picked.FirstParent())
		if err != nil {
			return nil, err
		}
		merged, err := scratch.MergeTrees(ctx, before, tree, picked.Tree)
		if err != nil {
			return nil, err
		}
		isIdle[picked.ID] = merged.Tree == tree && len(merged.Conflicts) == 0
		tree = merged.Tree
	}
	return isIdle, nil
}
