package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

// Reasons to refuse a cherry-pick or a revert.
const (
	ErrNeedsMainline fault.Code = "needs_mainline"
	ErrBadMainline   fault.Code = "bad_mainline"
)

const (
	titleRevert     message.Key = "title.revert"
	titleCherryPick message.Key = "title.cherry_pick"
)

// Pick adds a commit that repeats an earlier one, or undoes it.
type Pick struct {
	// As is [git.CherryPicking] or [git.Reverting].
	As     git.Operation
	Commit git.Revision
	// Mainline is the parent to keep, counted from 1. Merge commits require it.
	Mainline int
}

// Prepare implements [Operation].
func (op Pick) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	picked, err := site.resolveForMove(ctx, op.Commit)
	if err != nil {
		return nil, err
	}
	parent, mainline := picked.FirstParent(), 0
	switch count := len(picked.Parents); {
	case op.Mainline < 0 || op.Mainline > max(count, 1):
		return nil, ErrBadMainline.With("mainline", op.Mainline, "count", count)
	case count > 1 && op.Mainline == 0:
		return nil, ErrNeedsMainline.With("subject", picked.Subject, "count", count)
	case count > 1:
		parent, mainline = picked.Parents[op.Mainline-1], op.Mainline
	}
	if err := site.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}

	r := site.startReplay(site.Head.Commit, site.TreeID)
	reverts := op.As == git.Reverting
	change, err := r.changeOf(ctx, picked.Commit, parent, reverts)
	if err != nil {
		return nil, err
	}
	next := r.copyOf(picked.Commit, reverts)
	if err := r.commit(ctx, change.Merged, next, git.Commit{Subject: subjectOf(next.message)}); err != nil {
		return nil, err
	}
	if len(r.written) == 0 {
		return nil, ErrNothingToDo
	}
	p, err := site.beginMove(ctx, r.tip)
	if err != nil {
		return nil, err
	}
	title := titleCherryPick
	if reverts {
		title = titleRevert
	}
	p.Preview.Title, p.Preview.Target = title.With("subject", picked.Subject, "branch", site.branchName()), picked.ID
	r.describe(&p.Preview)
	if r.halt != nil {
		p.Preview.After[0].Fate = plan.Conflicting
	}
	return p, site.travel(ctx, p, r.journey(write.Pick(op.As, picked.ID, mainline), nothingStaged))
}
