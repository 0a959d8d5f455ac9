package pullrequest

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/branch"
	"belay/backend/ops/land"
	"belay/backend/ops/stack"
	"belay/backend/ops/state"
	"belay/backend/ops/sync"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/view/branches"
)

// ErrNotMerged means that the main branch on the server lacks a branch's work, as of the last fetch.
const ErrNotMerged fault.Code = "not_merged_yet"

const (
	titleCatchUp message.Key = "title.pull_catch_up"
	noteLeftOut  message.Key = "note.pull_left_out"
)

// CatchUp is for after a merge on the server. It updates the main branch, restacks and pushes the
// branches that stood on the merged one, and removes that, here and on the server.
var CatchUp = ops.Declare(ops.Declaration{Action: "pr_catch_up", Fetches: true, UsesForge: true}, prepareCatchUp)

// CatchUpArgs are those of [CatchUp].
type CatchUpArgs struct {
	Target string `json:"target" help:"the branch"`
}

// catchingUp collects steps. What cannot be done now, as to a branch that an agent is on, is left out and named.
type catchingUp struct {
	state *state.State
	steps []plan.Request
	whole *ops.Prepared
	notes plan.Preview
	// firstRefusal is the answer if nothing can be done.
	firstRefusal error
}

func prepareCatchUp(ctx context.Context, s *state.State, args CatchUpArgs) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	survey, err := s.Branches(ctx)
	if err != nil {
		return nil, err
	}
	trunk := survey.Trunk
	folders, err := s.CheckedOutElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	if folder := folders[trunk.Local.Name]; folder != "" {
		refusal := recovery.ErrCheckedOut.With("branch", trunk.Local.Name.Short(), "path", folder)
		return nil, &ops.ElsewhereError{Folder: folder, Request: ops.NewRequest("pr_catch_up", args), Refusal: refusal}
	}
	merged := survey.Find(state.RefNamed(git.Branch, args.Target))
	if merged.Name != "" && !merged.Merged {
		return nil, ErrNotMerged.With("branch", merged.Name.Short(), "other", trunk.Upstream.Name.Short())
	}

	c := catchingUp{state: s}
	c.updateTrunk(ctx, trunk, merged.Name)
	if merged.Name != "" && !merged.IsLongLived {
		c.restack(ctx, survey, merged)
		if err := c.remove(ctx, trunk, merged); err != nil {
			return nil, err
		}
	}
	if c.whole == nil {
		return nil, cmp.Or(ctx.Err(), c.firstRefusal, error(ops.ErrNothingToDo))
	}
	c.whole.Preview.Title = titleCatchUp.With("branch", trunk.Local.Name.Short())
	c.whole.Preview.Notes = slices.Insert(c.whole.Preview.Notes, 0, c.notes.Notes...)
	return c.whole, ctx.Err()
}

// try adds some steps, unless one is refused.
func (c *catchingUp) try(ctx context.Context, steps ...plan.Request) (isAdded bool) {
	all := slices.Concat(c.steps, steps)
	whole, err := ops.Compose(ctx, c.state, all...)
	if err != nil {
		c.notes.Warn(noteLeftOut.With().About(fault.From(err).Message))
		c.firstRefusal = cmp.Or(c.firstRefusal, err)
		return false
	}
	c.steps = all
	c.whole = whole
	return true
}

func (c *catchingUp) updateTrunk(ctx context.Context, trunk git.Trunk, merged git.RefName) {
	current := c.state.Head.Branch
	switch {
	case trunk.Local.Commit == trunk.Upstream.Commit:
	case current == trunk.Local.Name:
		c.try(ctx, sync.Pull.Request(sync.Args{}))
	default:
		c.try(ctx, branch.Update.Request(branch.UpdateArgs{Target: trunk.Local.Name.Typed()}))
	}
	if current == merged && merged != "" && c.state.Repo.WorktreeID() == "" {
		c.try(ctx, branch.Checkout.Request(branch.CheckoutArgs{Target: trunk.Local.Name.Typed()}))
	}
}

func (c *catchingUp) restack(ctx context.Context, survey branches.Survey, merged branches.Branch) {
	var above []plan.Request
	for _, each := range survey.StackOf(merged.Name) {
		standing, err := c.state.SyncOf(ctx, git.Head{Branch: each.Name, Commit: each.Tip}, "")
		// One that was never pushed stays private, and one that has others' commits is not overwritten.
		if to := standing.Destination; err == nil && !each.Merged && to.Tip != "" && to.Behind == 0 && to.Where.Ref == each.Name {
			above = append(above, sync.PushBranch.Request(sync.PushBranchArgs{Target: each.Name.Typed()}))
		}
	}
	hasAbove := slices.ContainsFunc(survey.Branches, func(each branches.Branch) bool { return each.Parent == merged.Name && !each.Merged })
	if hasAbove && c.try(ctx, stack.Restack.Request(stack.Args{Target: merged.Name.Typed()})) && len(above) > 0 {
		c.try(ctx, above...)
	}
}

// remove keeps a branch whose worktree holds more than was merged.
func (c *catchingUp) remove(ctx context.Context, trunk git.Trunk, merged branches.Branch) error {
	s := c.state
	standing, err := s.SyncOf(ctx, git.Head{Branch: merged.Name, Commit: merged.Tip}, "")
	if err != nil {
		return err
	}
	if to := standing.Destination; to.Tip != "" && to.Behind == 0 && to.Where.Ref == merged.Name {
		c.try(ctx, sync.DeleteBranch.Request(sync.DeleteBranchArgs{Target: to.Name}))
	}
	tree, err := s.Scratch.TreeOf(ctx, merged.Tip)
	landed := &land.Landed{Tree: tree, Onto: trunk.Local.Name.Typed(), Before: trunk.Local.Commit}
	c.try(ctx, land.ThrowAway.Request(land.ThrowAwayArgs{Naming: land.Naming{Target: merged.Name.Typed()}, Landed: landed}))
	return err
}
