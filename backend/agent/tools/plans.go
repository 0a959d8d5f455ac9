package tools

import (
	"context"
	"time"

	"belay/backend/git"
	"belay/backend/plan"
)

const maxWaitSeconds = 50

type createPlanArgs struct {
	Action   plan.Action       `json:"action"`
	Target   string            `json:"target,omitempty" jsonschema:"the commit, branch or stash to act on, such as HEAD~2. restore, undo: a recoveryPointId; undo with none takes back the last operation"`
	Mainline int               `json:"mainline,omitempty" jsonschema:"revert or cherry_pick of a merge: the parent to keep, from 1"`
	Name     string            `json:"name,omitempty" jsonschema:"branch_create, checkout, worktree_create: the new branch"`
	Path     git.Path          `json:"path,omitempty" jsonschema:"worktree_create, worktree_remove: its folder"`
	Message  string            `json:"message,omitempty" jsonschema:"commit, stash_push: the message"`
	Paths    []git.Path        `json:"paths,omitempty" jsonschema:"commit, discard, stash_push, restore: the files"`
	Commits  []plan.CommitPart `json:"commits,omitempty" jsonschema:"commit: several commits in order, instead of message and paths"`
	Reason   string            `json:"reason,omitempty" jsonschema:"one sentence for the user"`
}

// PlanResult is a plan as a model sees it.
type PlanResult struct {
	PlanID          plan.ID      `json:"planId"`
	Status          plan.Status  `json:"status"`
	ExpiresAt       time.Time    `json:"expiresAt"`
	Preview         *PlanPreview `json:"preview,omitempty"`
	RecoveryPointID string       `json:"recoveryPointId,omitempty"`
	// Error is the sentence alone. Git's and hooks' output can quote any file.
	Error string `json:"error,omitempty"`
	// Deviation says how the result differs from the preview, if it does.
	Deviation string `json:"deviation,omitempty"`
}

// PlanPreview holds paths and counts, never a patch.
type PlanPreview struct {
	Action           plan.Action `json:"action"`
	Title            string      `json:"title"`
	Head             git.Hash    `json:"head"`
	Target           git.Hash    `json:"target"`
	ResultTree       git.Hash    `json:"resultTree,omitempty"`
	Conflicts        []git.Path  `json:"conflicts"`
	Overwrites       []git.Path  `json:"overwrites"`
	Destructive      bool        `json:"destructive"`
	DroppedCommits   int         `json:"droppedCommits"`
	RewrittenCommits int         `json:"rewrittenCommits"`
	AddedCommits     int         `json:"addedCommits"`
	ChangedFiles     int         `json:"changedFiles"`
	Notes            []string    `json:"notes"`
	Commands         []string    `json:"commands"`
	Truncated        bool        `json:"truncated"`
}

func describePlan(p plan.Plan) PlanResult {
	result := PlanResult{PlanID: p.ID, Status: p.Status, ExpiresAt: p.ExpiresAt, RecoveryPointID: p.Result.RecoveryPoint}
	if p.Result.Error != nil {
		result.Error = p.Result.Error.Error()
	}
	if p.Result.Deviation != nil {
		result.Deviation = p.Result.Deviation.String()
	}
	return result
}

func describePreview(p plan.Preview) *PlanPreview {
	preview := &PlanPreview{
		Action: p.Action, Title: shareable(p.Title.String()), Head: p.Head, Target: p.Target, ResultTree: p.ResultTree,
		Destructive: p.Destructive, DroppedCommits: p.Dropped, RewrittenCommits: p.Rewritten, AddedCommits: p.Added,
		ChangedFiles: len(p.Files), Notes: []string{},
	}
	preview.Conflicts = clip(p.Conflicts, &preview.Truncated)
	preview.Overwrites = clip(p.Overwrites, &preview.Truncated)
	preview.Commands = clip(p.Commands, &preview.Truncated)
	for _, note := range p.Notes {
		preview.Notes = append(preview.Notes, shareable(note.Text.String()))
	}
	return preview
}

func (t *Table) createPlanTool() Tool {
	tool := define("create_operation_plan",
		"Proposes an operation and returns its exact preview. Nothing changes until the user approves it. "+
			"reset_soft drops commits and keeps their changes staged; reset_mixed keeps them unstaged; "+
			"reset_hard throws them away, along with uncommitted edits. "+
			"sync fetches, then fast-forwards or pushes; if the branch has diverged, choose sync_merge, sync_rebase, "+
			"sync_remote (take the remote's version) or sync_local (overwrite the remote).",
		func(ctx context.Context, args createPlanArgs) (PlanResult, error) {
			proposed, err := t.host.Propose(ctx, plan.Request{
				Action: args.Action, Target: args.Target, Mainline: args.Mainline, Name: args.Name, Path: args.Path,
				Message: args.Message, Paths: args.Paths, Commits: args.Commits, Reason: args.Reason,
			})
			if err != nil {
				return PlanResult{}, err
			}
			result := describePlan(proposed)
			result.Preview = describePreview(proposed.Preview)
			return result, nil
		})
	for _, action := range t.host.Actions() {
		tool.Schema.Properties["action"].Enum = append(tool.Schema.Properties["action"].Enum, string(action))
	}
	return tool
}

type planArgs struct {
	PlanID plan.ID `json:"planId"`
}

func (t *Table) applyPlanTool() Tool {
	return define("apply_operation_plan", "Asks the user to approve a plan. It never runs anything.",
		func(_ context.Context, args planArgs) (PlanResult, error) {
			waiting, err := t.host.RequestApproval(args.PlanID)
			return describePlan(waiting), err
		})
}

type planStatusArgs struct {
	PlanID      plan.ID `json:"planId"`
	WaitSeconds uint    `json:"waitSeconds,omitempty" jsonschema:"how long to wait for it to end, at most 50"`
}

func (t *Table) planStatusTool() Tool {
	return define("get_operation_status", "Whether a plan is still waiting, or how it ended.",
		func(ctx context.Context, args planStatusArgs) (PlanResult, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(min(args.WaitSeconds, maxWaitSeconds))*time.Second)
			defer cancel()
			current, err := t.host.AwaitPlan(ctx, args.PlanID)
			return describePlan(current), err
		})
}
