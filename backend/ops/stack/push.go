package stack

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/ops/sync"
	"belay/backend/plan"
)

// ErrStackPushed means that the servers have all of a stack.
const ErrStackPushed fault.Code = "stack_pushed"

const (
	titlePushStack message.Key = "title.push_stack"
	noteOnlyBehind message.Key = "note.only_behind"
	noteOtherName  message.Key = "note.other_name"
)

// Push sends each branch of a stack that is not merged. One that has been rewritten has a lease.
var Push = ops.Declare(ops.Declaration{Action: "stack_push", ForAssistant: true, Fetches: true, InPlans: true}, preparePush)

// PushArgs are those of [Push].
type PushArgs struct {
	Args
	Remote string `json:"remote" arg:"user" help:"the remote to push to, if not where the config says"`
}

func preparePush(ctx context.Context, s *state.State, args PushArgs) (*ops.Prepared, error) {
	found, err := args.find(ctx, s)
	if err != nil {
		return nil, err
	}
	var steps []plan.Request
	var notes plan.Preview
	for _, each := range found.branches {
		standing, err := s.SyncOf(ctx, git.Head{Branch: each.Name, Commit: each.Tip}, args.Remote)
		to := standing.Destination
		switch {
		case err != nil:
			return nil, err
		case each.Merged, to.Tip == each.Tip:
		case to.Where.Remote != "" && to.Where.Ref != each.Name: // as for one that was started from origin/main
			notes.Warn(noteOtherName.With("branch", each.Name.Short(), "other", to.Name))
		case to.Behind > 0 && to.Ahead == 0:
			notes.Warn(noteOnlyBehind.With("branch", each.Name.Short(), "other", to.Name))
		default:
			steps = append(steps, sync.PushBranch.Request(sync.PushBranchArgs{Target: each.Name.Typed(), Args: sync.Args{Remote: args.Remote}}))
		}
	}
	if len(steps) == 0 {
		return nil, ErrStackPushed.With("branch", found.name)
	}

	p, err := ops.Compose(ctx, s, steps...)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titlePushStack.With("count", len(steps))
	p.Preview.Notes = append(p.Preview.Notes, notes.Notes...)
	return p, nil
}
