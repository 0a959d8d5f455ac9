package ops

import (
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/plan"
)

// These take a commit, or a stash, as their target, and show its id in the preview.
var commitActions = []plan.Action{
	plan.ResetSoft, plan.ResetMixed, plan.ResetHard, plan.Merge, plan.Rebase, plan.AmendInto, plan.Revert, plan.CherryPick,
	plan.Checkout, plan.BranchCreate, plan.TagCreate,
}

var resetActions = []plan.Action{plan.ResetSoft, plan.ResetMixed, plan.ResetHard}

var stashActions = []plan.Action{plan.StashApply, plan.StashPop, plan.StashDrop}

// pin returns a request that will still mean what this one means now. HEAD~1, the newest
// stash and the last operation are others tomorrow. A branch may move, and stays the one meant.
func (s *Site) pin(req plan.Request, p *Prepared) plan.Request {
	req.Branch = git.Path(s.branchName()).String()
	isRelative := strings.ContainsAny(req.Target, "~^@") || strings.TrimSpace(req.Target) == string(git.HeadRef)
	isRefName := slices.ContainsFunc(s.Refs, func(ref git.Ref) bool { return ref.Name.Short() == req.Target })
	switch {
	case slices.Contains(resetActions, req.Action) && p.Preview.Target == s.Head.Commit:
		// It is meant to drop no commit, and pinned it would drop each later one.
	case req.Action == plan.Undo:
		req.Target = string(p.Undoes)
	case slices.Contains(stashActions, req.Action), slices.Contains(commitActions, req.Action) && isRelative && !isRefName:
		req.Target = string(p.Preview.Target)
	}
	return req
}
