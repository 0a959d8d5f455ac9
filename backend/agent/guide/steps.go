package guide

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/plan"
)

// keepsHead lists the actions after which HEAD is the commit that it was.
var keepsHead = []plan.Action{"stash_push", "stash_pop", "discard", "tag_create", "branch_delete", "branch_rename", "branch_push"}

// A wish for one of these may name branches that it takes no argument for: the main one, or any.
var (
	impliesMain = []plan.Action{"clean_up", "branch_delete", "land", "pr_open"}
	impliesAny  = []plan.Action{"restack", "undo", "abort"}
)

func (i *interview) readChange(ctx context.Context) (Reading, error) {
	for _, intent := range i.intents {
		if err := changes[intent](i, ctx); err != nil {
			return Reading{}, err
		}
	}
	request := plan.Request{Steps: i.steps}
	if len(i.steps) == 1 {
		request = i.steps[0]
	}
	return Reading{Request: &request, UnusedBranch: i.unusedBranch()}, nil
}

func (i *interview) add(action plan.Action, args plan.Args) {
	i.steps = append(i.steps, plan.NewRequest(action, args))
	if !slices.Contains(keepsHead, action) {
		i.head = ""
	}
}

// has reports whether a step so far is one of these.
func (i *interview) has(actions ...plan.Action) bool {
	return slices.ContainsFunc(i.steps, func(step plan.Request) bool { return slices.Contains(actions, step.Action) })
}

// tip is the commit that the next step will start from.
func (i *interview) tip(ctx context.Context) (git.Hash, error) {
	if i.head == "" {
		return "", ErrOneAtATime
	}
	return i.repo().Resolve(ctx, i.head)
}

// unusedBranch finds one that the wish names and no step has to do with.
func (i *interview) unusedBranch() string {
	names := i.named(slices.Concat(i.usedBranches, []string{i.status.Branch, i.status.Upstream})...)
	if i.has(impliesMain...) {
		names = slices.DeleteFunc(names, isMain)
	}
	if len(names) == 0 || i.has(impliesAny...) {
		return ""
	}
	return names[0]
}
