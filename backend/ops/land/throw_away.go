package land

import (
	"context"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/branch"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/view/branches"
)

const (
	titleThrowAway message.Key = "title.throw_away"
	titleTidyUp    message.Key = "title.tidy_up"
	titleStays     message.Key = "title.attempt_stays"
)

// ThrowAway removes a worktree, and deletes its branch.
var ThrowAway = ops.Declare(ops.Declaration{Action: throwAwayAction}, prepareThrowAway)

const throwAwayAction plan.Action = "throw_away"

// ThrowAwayArgs are those of [ThrowAway].
type ThrowAwayArgs struct {
	Naming
	Landed *Landed `json:"landed" arg:"user" help:"what an earlier step has landed; the attempt stays unless that holds"`
}

func prepareThrowAway(ctx context.Context, s *state.State, args ThrowAwayArgs) (*ops.Prepared, error) {
	thrown, err := args.find(ctx, s)
	switch {
	case err != nil:
		return nil, err
	case branches.IsLongLived(thrown.branch.Name):
		return nil, ErrLongLived.With("branch", thrown.name())
	case thrown.isHere && thrown.refuge != "":
		return nil, thrown.fromRefuge(s, ops.NewRequest(throwAwayAction, args))
	case thrown.isHere:
		return nil, worktree.ErrWorktreeInUse.With("path", s.Repo.Root())
	}

	p := ops.Begin(s)
	p.Scope.Apart = true
	p.Preview.Target = thrown.tip
	p.Preview.Title = titleThrowAway.With("name", thrown.name())
	hasLanded := args.Landed != nil
	if hasLanded {
		p.Preview.Title = titleTidyUp.With("name", thrown.name())
		now, err := thrown.tree(ctx, s)
		if err != nil {
			return nil, err
		}
		doubt, err := args.Landed.doubt(ctx, s, thrown, now)
		if err != nil {
			return nil, err
		}
		if doubt != nil {
			p.Preview.Title = titleStays.With("name", thrown.name())
			p.Preview.Warn(*doubt)
			p.Elsewhere = now
			return p, nil
		}
	}
	if thrown.worktree != nil {
		if _, err := (worktree.Removal{Folder: thrown.worktree.Path, HasLanded: hasLanded}).Add(ctx, s, p); err != nil {
			return nil, err
		}
	}
	if thrown.branch.Name == "" {
		return p, nil
	}
	if err := branch.AddDeletions(ctx, s, p, thrown.branch); err != nil || hasLanded {
		return p, err
	}
	others := s.Refs.Tips(func(name git.RefName) bool { return name != thrown.branch.Name })
	return p, describe.Orphans(ctx, s, &p.Preview, git.Range{Include: []git.Hash{thrown.tip}, Exclude: append(others, s.Head.Commit)})
}
