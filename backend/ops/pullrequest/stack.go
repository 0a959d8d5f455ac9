package pullrequest

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/stack"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// ErrStackOpen means that there is nothing to do for a stack.
const ErrStackOpen fault.Code = "stack_has_pull_requests"

const (
	titleOpenStack message.Key = "title.pull_open_stack"
	titleRetarget  message.Key = "title.pull_retarget"
)

// OpenStack gives each branch of a stack a pull request for the one below it. One that it has already is retargeted if need be.
var OpenStack = ops.Declare(ops.Declaration{Action: "pr_open_stack", Fetches: true, UsesForge: true}, prepareOpenStack)

// OpenStackArgs are those of [OpenStack].
type OpenStackArgs struct {
	stack.Args
	Draft bool `json:"draft" arg:"user" help:"open it as a draft"`
}

func prepareOpenStack(ctx context.Context, s *state.State, args OpenStackArgs) (*ops.Prepared, error) {
	known, err := s.Forge()
	if err != nil {
		return nil, err
	}
	named, err := findSource(ctx, s, known, args.Target)
	if err != nil {
		return nil, err
	}
	survey, err := s.Branches(ctx)
	if err != nil {
		return nil, err
	}
	var steps []plan.Request
	// heads has each branch's name in the repository itself. A fork's cannot be a base.
	heads := map[git.RefName]string{}
	for _, each := range survey.StackOf(named.ref.Name) {
		if each.Merged {
			continue
		}
		target := each.Name.Typed()
		from, err := findSource(ctx, s, known, target)
		if err != nil {
			return nil, err
		}
		if known.Forks[from.to.Where.Remote] == "" {
			heads[each.Name] = from.to.Where.Ref.Short()
		}
		base := cmp.Or(heads[each.Parent], known.Trunk)
		switch pull, exists := known.From(from.to.Where); {
		case !exists:
			steps = append(steps, Open.Request(OpenArgs{Target: target, Onto: base, Draft: args.Draft}))
		case pull.Base != base:
			steps = append(steps, Retarget.Request(RetargetArgs{Numbered: Numbered{Number: pull.Number}, Onto: base}))
		}
	}
	if len(steps) == 0 {
		return nil, ErrStackOpen.With("branch", named.name())
	}
	p, err := ops.Compose(ctx, s, steps...)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleOpenStack.With("branch", named.name())
	return p, nil
}

// Retarget makes a pull request one for another branch.
var Retarget = ops.Declare(ops.Declaration{Action: "pr_retarget", UsesForge: true, InPlans: true}, prepareRetarget)

// RetargetArgs are those of [Retarget].
type RetargetArgs struct {
	Numbered
	Onto string `json:"onto" help:"the branch that gets it, by default the main one"`
}

func prepareRetarget(_ context.Context, s *state.State, args RetargetArgs) (*ops.Prepared, error) {
	known, pull, err := args.find(s)
	if err != nil {
		return nil, err
	}
	base := cmp.Or(strings.TrimSpace(args.Onto), known.Trunk)
	if base == pull.Base {
		return nil, ops.ErrNothingToDo
	}
	p := begin(s, known)
	p.Preview.Title = titleRetarget.With("number", pull.Number, "other", base)
	p.AddRetarget(known, pull, base)
	return p, nil
}
