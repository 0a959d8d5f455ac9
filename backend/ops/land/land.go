// Package land ends an attempt, which is a branch and its worktree: its work is landed on another
// branch, or thrown away.
package land

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/branch"
	"belay/backend/ops/commit"
	"belay/backend/ops/state"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/view/branches"
)

// Reasons not to land.
const (
	ErrUnknownMethod fault.Code = "land_method"
	ErrOnItself      fault.Code = "land_on_itself"
	ErrHasMerge      fault.Code = "land_has_merge"
	ErrBusy          fault.Code = "land_busy"
	ErrLongLived     fault.Code = "not_an_attempt"
)

const (
	noteWorktreeStays message.Key = "note.land_worktree_stays"
	noteFolderGone    message.Key = "note.land_folder_gone"
	noteBranchStays   message.Key = "note.land_branch_stays"
)

const landAction plan.Action = "land"

// Land brings a branch, with its worktree's uncommitted work, onto another, and then removes both.
// It runs alone, since its removal is checked against real commits, which an earlier step would not have made yet.
var Land = ops.Declare(ops.Declaration{
	Action:    landAction,
	Hint:      "land brings a branch and its worktree's uncommitted work onto another branch, then removes the worktree and the branch.",
	ForAgents: true,
}, prepareLand)

// Args are those of [Land].
type Args struct {
	Naming
	Onto    string `json:"onto" help:"the branch that gets it, by default the main one"`
	Method  string `json:"method" help:"merge (the default), squash or rebase"`
	Message string `json:"message" help:"the message"`
	Keep    bool   `json:"keep" arg:"user" help:"leave the worktree and the branch as they are"`
	From    string `json:"from" arg:"user" help:"with squash, take only what came after this commit"`
}

func prepareLand(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	l, err := args.resolve(ctx, s)
	if err != nil {
		return nil, err
	}
	folders, err := s.CheckedOutElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	if folder := folders[l.onto.Name]; folder != "" {
		refusal := recovery.ErrCheckedOut.With("branch", l.onto.Name.Short(), "path", folder)
		return nil, &ops.ElsewhereError{Folder: folder, Request: l.request(), Refusal: refusal}
	}
	if l.isHere && l.refuge != "" {
		return nil, l.fromRefuge(s, l.request())
	}

	var p *ops.Prepared
	if args.Keep && !l.isHere {
		p, err = l.prepareAlone(ctx)
	} else {
		p, err = l.prepareSteps(ctx)
	}
	if err != nil {
		return nil, err
	}
	p.Preview.Title = l.title()
	p.Preview.Target = l.tip
	return p, nil
}

func (a Args) resolve(ctx context.Context, s *state.State) (l landing, err error) {
	l = landing{state: s, args: a, method: method(cmp.Or(strings.ToLower(strings.TrimSpace(a.Method)), string(byMerge)))}
	if titles[l.method] == "" {
		return landing{}, ErrUnknownMethod.With("method", a.Method)
	}
	if l.attempt, err = a.find(ctx, s); err != nil {
		return landing{}, err
	}
	if strings.TrimSpace(a.Onto) == "" {
		trunk, err := s.Trunk(ctx)
		if err != nil {
			return landing{}, err
		}
		a.Onto = trunk.Local.Name.Typed()
	}
	if l.onto, err = s.ExistingRef(git.Branch, a.Onto); err != nil {
		return landing{}, err
	}
	switch {
	case l.onto.Name == l.branch.Name:
		return landing{}, ErrOnItself.With("branch", l.name())
	case l.isHere && l.branch.Name == "" && l.refuge == "":
		return landing{}, ops.ErrDetached
	case l.worktree != nil && l.worktree.IsBusy():
		return landing{}, ErrBusy.With("path", l.worktree.Path)
	}
	l.args.Onto = l.onto.Name.Typed()
	if l.branch.Name != "" {
		l.args.Naming = Naming{Target: l.branch.Name.Typed()}
	}
	return l, nil
}

func (l landing) request() plan.Request { return ops.NewRequest(landAction, l.args) }

// alone asks for the landing itself, with nothing removed.
func (l landing) alone() plan.Request {
	l.args.Keep = true
	return l.request()
}

// prepareSteps removes the attempt last, and only if all that it then holds has landed.
func (l landing) prepareSteps(ctx context.Context) (*ops.Prepared, error) {
	landed := Landed{Onto: l.args.Onto, Before: l.onto.Commit}
	var steps []plan.Request
	var err error
	if l.isHere {
		steps, landed.Tree, err = l.leaveBranch(ctx)
	} else {
		landed.Tree, err = l.tree(ctx, l.state)
	}
	if err != nil {
		return nil, err
	}
	steps = append(steps, l.alone())
	whyKept, err := l.whyKept(ctx)
	if err != nil {
		return nil, err
	}
	if whyKept == nil && !l.args.Keep {
		steps = append(steps, ThrowAway.Request(ThrowAwayArgs{Naming: l.args.Naming, Landed: &landed}))
	}
	p, err := ops.Compose(ctx, l.state, steps...)
	if err == nil && whyKept != nil {
		p.Preview.Note(*whyKept)
	}
	return p, err
}

// leaveBranch is for work that is done in the main worktree. It commits that, and switches.
func (l landing) leaveBranch(ctx context.Context) (steps []plan.Request, tree git.Hash, _ error) {
	if err := l.state.CheckIdle(); err != nil {
		return nil, "", err
	}
	status, err := l.state.Status(ctx)
	if err != nil {
		return nil, "", err
	}
	var paths []git.Path
	for _, change := range status.Changes {
		if change.CanBeCommitted() {
			paths = append(paths, change.Path)
		}
	}
	switching := branch.Checkout.Request(branch.CheckoutArgs{Target: l.args.Onto})
	if len(paths) == 0 {
		return []plan.Request{switching}, l.state.TreeID, nil
	}
	committing := commit.Commit.Request(commit.Args{Message: l.workMessage(), Content: commit.Content{Paths: paths}})
	committed, err := ops.Compose(ctx, l.state, committing)
	if err != nil {
		return nil, "", err
	}
	return []plan.Request{committing, switching}, committed.Preview.ResultTree, nil
}

// whyKept is nil if the attempt can be removed.
func (l landing) whyKept(ctx context.Context) (*message.Message, error) {
	if branches.IsLongLived(l.branch.Name) {
		return new(noteBranchStays.With("branch", l.name())), nil
	}
	if l.worktree == nil {
		return nil, nil
	}
	if l.worktree.Missing { // it may only have been moved
		return new(noteFolderGone.With("path", l.worktree.Path)), nil
	}
	_, err := worktree.AddRemoval(ctx, l.state, ops.Begin(l.state), l.worktree.Path)
	if worktree.MustStay(err) {
		return new(noteWorktreeStays.With("path", l.worktree.Path)), nil
	}
	return nil, err
}
