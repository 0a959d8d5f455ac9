// Package stack holds the operations on branches that stand on each other. Each is a plan with a
// step for every branch.
package stack

import (
	"cmp"
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/view/branches"
)

// ErrNoStack refuses the main branch, and a repository that has none.
const ErrNoStack fault.Code = "no_stack"

// Args name a stack by any of its branches.
type Args struct {
	Target string `json:"target" help:"any branch of the stack, by default the current one"`
}

// stack is some branches, each after the one that it stands on.
type stack struct {
	trunk    git.Trunk
	branches []branches.Branch
	// name is that of the branch by which it was asked for.
	name string
}

func (a Args) find(ctx context.Context, s *state.State) (stack, error) {
	if a.Target == "" && s.Head.Branch == "" {
		return stack{}, cmp.Or[error](s.CheckIdle(), ops.ErrDetached)
	}
	ref, err := s.ExistingRef(git.Branch, cmp.Or(a.Target, s.Head.Branch.Typed()))
	if err != nil {
		return stack{}, err
	}
	survey, err := s.Branches(ctx)
	if err != nil {
		return stack{}, err
	}
	if !survey.Trunk.Exists() || ref.Name == survey.Trunk.Local.Name {
		return stack{}, ErrNoStack.With("branch", ref.Name.Short())
	}
	return stack{trunk: survey.Trunk, branches: survey.StackOf(ref.Name), name: ref.Name.Short()}, nil
}
