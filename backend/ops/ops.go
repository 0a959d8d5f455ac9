// Package ops holds the operations, one to a file. Preparing one only reads,
// and yields its preview and the step that the pipeline may later run.
package ops

import (
	"context"
	"maps"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Refusals that several operations share.
const (
	ErrUnknownAction fault.Code = "unknown_action"
	ErrNeedsTarget   fault.Code = "needs_target"
	ErrNoCommits     fault.Code = "no_commits"
	ErrNothingToDo   fault.Code = "nothing_to_do"
	ErrNeedsForce    fault.Code = "needs_force"
	ErrOtherBranch   fault.Code = "other_branch"
	ErrUnresolved    fault.Code = "unresolved_conflicts"
)

// Operation is one kind of change to a repository.
type Operation interface {
	// Prepare resolves every name to an object id. It must change nothing.
	Prepare(ctx context.Context, site *Site) (*Prepared, error)
}

type request = plan.Request

var registry = map[plan.Action]func(request) Operation{
	plan.Commit: newCommit,
	plan.Amend: func(r request) Operation {
		return Amend{plan.CommitPart{Message: r.Message, Paths: r.Paths}, contentOf(r)}
	},
	plan.Uncommit: func(request) Operation { return Uncommit{} },
	plan.Discard:  newDiscard,
	plan.Ignore:   func(r request) Operation { return Ignore{Paths: r.Paths, Extension: r.Name} },

	plan.ResetSoft:  func(r request) Operation { return Reset{Mode: write.Soft, To: git.Revision(r.Target)} },
	plan.ResetMixed: func(r request) Operation { return Reset{Mode: write.Mixed, To: git.Revision(r.Target)} },
	plan.ResetHard:  func(r request) Operation { return Reset{Mode: write.Hard, To: git.Revision(r.Target)} },
	plan.Merge:      func(r request) Operation { return Merge{With: git.Revision(r.Target)} },
	plan.Rebase:     func(r request) Operation { return Rebase{Onto: git.Revision(r.Target)} },
	plan.Rewrite:    func(r request) Operation { return Rewrite{r.Steps} },
	plan.AmendInto:  func(r request) Operation { return AmendInto{git.Revision(r.Target), r.Paths, contentOf(r)} },
	plan.Revert:     func(r request) Operation { return Pick{git.Reverting, git.Revision(r.Target), r.Mainline} },
	plan.CherryPick: func(r request) Operation { return Pick{git.CherryPicking, git.Revision(r.Target), r.Mainline} },
	plan.Checkout:   func(r request) Operation { return Checkout{git.Revision(r.Target), r.Name, r.IfUncommitted} },

	plan.BranchCreate: func(r request) Operation {
		return CreateRef{Kind: git.Branch, Name: r.Name, At: git.Revision(r.Target)}
	},
	plan.BranchDelete:   func(r request) Operation { return DeleteRef{Kind: git.Branch, Name: subject(r)} },
	plan.BranchRename:   func(r request) Operation { return RenameBranch{From: r.Target, To: r.Name} },
	plan.TagCreate:      func(r request) Operation { return CreateRef{git.Tag, r.Name, git.Revision(r.Target), r.Message} },
	plan.TagDelete:      func(r request) Operation { return DeleteRef{Kind: git.Tag, Name: subject(r)} },
	plan.TagPush:        func(r request) Operation { return PushTag{Name: subject(r), Remote: r.Remote} },
	plan.StashPush:      func(r request) Operation { return PushStash{r.Message, r.Paths, r.IncludeUntracked} },
	plan.StashApply:     func(r request) Operation { return ApplyStash{Stash: git.Revision(r.Target)} },
	plan.StashPop:       func(r request) Operation { return ApplyStash{Stash: git.Revision(r.Target), Drop: true} },
	plan.StashDrop:      func(r request) Operation { return DropStash{Stash: git.Revision(r.Target)} },
	plan.WorktreeCreate: func(r request) Operation { return CreateWorktree{r.Path, r.Name, git.Revision(r.Target), r.Paths} },
	plan.WorktreeRemove: newRemoveWorktree,

	plan.RemoteAdd: func(r request) Operation { return SetRemote{Name: r.Name, URL: r.URL} },
	plan.RemoteEdit: func(r request) Operation {
		return SetRemote{Old: r.Target, Name: r.Name, URL: r.URL, PushURL: r.PushURL}
	},
	plan.RemoteRemove:    func(r request) Operation { return RemoveRemote{Name: subject(r)} },
	plan.SubmoduleUpdate: func(request) Operation { return UpdateSubmodules{} },
	plan.IdentitySet:     func(r request) Operation { return SetIdentity{Identity: r.Identity} },

	plan.Sync: newSync, plan.Pull: newSync, plan.Push: newSync,
	plan.SyncMerge: newSync, plan.SyncRebase: newSync, plan.SyncRemote: newSync, plan.SyncLocal: newSync,

	plan.Resolve:   func(r request) Operation { return Resolve{Path: r.Path, Resolution: r.Resolution} },
	plan.Unresolve: func(r request) Operation { return Unresolve{Path: r.Path} },
	plan.Continue:  func(request) Operation { return Resume{Step: write.Continue} },
	plan.Skip:      func(request) Operation { return Resume{Step: write.Skip} },
	plan.Abort:     func(request) Operation { return Abort{} },
	plan.BringBack: func(request) Operation { return BringBack{} },

	plan.Undo:    func(r request) Operation { return Undo{Point: recovery.ID(r.Target)} },
	plan.Recover: func(r request) Operation { return Recover{recovery.ID(r.Target)} },
	plan.Restore: func(r request) Operation { return Restore{recovery.ID(r.Target), r.Paths, r.Choices} },
}

// subject is the existing ref that a request is about, in whichever field.
func subject(r request) string {
	if r.Target != "" {
		return r.Target
	}
	return r.Name
}

// Actions lists the actions that can be prepared, in order of name.
func Actions() []plan.Action { return slices.Sorted(maps.Keys(registry)) }

// Prepare previews a request against the repository as it is now. The caller
// must close the result.
func Prepare(ctx context.Context, repo *git.Repository, points *recovery.Store, origin plan.Origin, req plan.Request) (_ *Prepared, err error) {
	newOperation, known := registry[req.Action]
	if !known {
		return nil, ErrUnknownAction.With("action", req.Action, "known", Actions())
	}
	ignored, err := checkFields(req, newOperation)
	if err != nil {
		return nil, err
	}
	site, err := survey(ctx, repo, points, origin)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			site.scratch.Close()
		}
	}()
	if req.Branch != "" && refNamed(git.Branch, req.Branch).Short() != site.branchName() {
		return nil, ErrOtherBranch.With("asked", req.Branch, "branch", site.branchName())
	}
	prepared, err := newOperation(req).Prepare(ctx, site)
	if err != nil {
		return nil, err
	}
	prepared.Preview.Action = req.Action
	for _, field := range ignored {
		prepared.Preview.Note(noteIgnoredField.With("field", field, "action", req.Action))
	}
	prepared.Preview.Pinned = site.pin(req, prepared)
	if err := prepared.seal(site); err != nil {
		return nil, err
	}
	return prepared, nil
}
