package history

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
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

// CherryPick adds a commit that repeats an earlier one.
var CherryPick = ops.Declare(
	ops.Declaration{Action: "cherry_pick", ForAgents: true, InPlans: true},
	pick{operation: git.CherryPicking, title: titleCherryPick}.prepare,
)

// Revert adds a commit that undoes an earlier one.
var Revert = ops.Declare(
	ops.Declaration{Action: "revert", ForAgents: true, InPlans: true},
	pick{operation: git.Reverting, title: titleRevert}.prepare,
)

// PickArgs are those of [CherryPick] and [Revert].
type PickArgs struct {
	TargetArgs
	Mainline int `json:"mainline" help:"for a merge, the parent to keep, from 1"`
}

type pick struct {
	operation git.Operation
	title     message.Key
}

func (k pick) prepare(ctx context.Context, s *state.State, args PickArgs) (*ops.Prepared, error) {
	picked, err := s.ResolveForMove(ctx, args.Target)
	if err != nil {
		return nil, err
	}
	parent, mainline, err := parentToKeep(picked.Commit, args.Mainline)
	if err != nil {
		return nil, err
	}
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}

	reverts := k.operation == git.Reverting
	replay := predict.NewReplay(s.Scratch, s.Head.Commit, s.TreeID)
	change, err := replay.ChangeOf(ctx, picked.Commit, parent, reverts)
	if err != nil {
		return nil, err
	}
	draft := replay.CopyOf(picked.Commit, reverts)
	if err := replay.Commit(ctx, change.Merged, draft, git.Commit{Subject: predict.SubjectOf(draft.Message)}); err != nil {
		return nil, err
	}
	if len(replay.Written) == 0 {
		return nil, ops.ErrNothingToDo
	}

	p, err := ops.BeginMove(ctx, s, replay.Tip)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = k.title.With("subject", picked.Subject, "branch", s.BranchName())
	p.Preview.Target = picked.ID
	p.PinIfRelative(args.Target)
	replay.DescribeStop(&p.Preview)
	if replay.Stop != nil {
		p.Preview.After[0].Fate = plan.Conflicting
	}
	transition := ops.Replaying(s, replay, write.Pick(k.operation, picked.ID, mainline), setaside.NothingStaged)
	return p, p.AddTransition(ctx, transition)
}

// parentToKeep also returns the mainline to give git, which wants none for a plain commit.
func parentToKeep(commit git.Commit, mainline int) (git.Hash, int, error) {
	count := len(commit.Parents)
	switch {
	case mainline < 0 || mainline > max(count, 1):
		return "", 0, ErrBadMainline.With("mainline", mainline, "count", count)
	case count <= 1:
		return commit.FirstParent(), 0, nil
	case mainline == 0:
		return "", 0, ErrNeedsMainline.With("subject", commit.Subject, "count", count)
	}
	return commit.Parents[mainline-1], mainline, nil
}
