package tools

import (
	"cmp"
	"context"
	"time"
	"unicode/utf8"

	"belay/backend/agent/arguments"
	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
)

// ErrLongReason refuses a reason that would push the preview out of sight.
const ErrLongReason fault.Code = "reason_too_long"

const (
	maxWaitSeconds  = 50
	maxReasonLength = 1000
)

type createPlanArgs struct {
	Action   plan.Action       `json:"action"`
	Target   string            `json:"target,omitempty" jsonschema:"the commit, branch or stash to act on, such as HEAD~2. restore, recover, undo: a recoveryPointId; undo with none takes back the last operation"`
	Mainline int               `json:"mainline,omitempty" jsonschema:"revert or cherry_pick of a merge: the parent to keep, from 1"`
	Name     string            `json:"name,omitempty" jsonschema:"branch_create, checkout, worktree_create: the new branch"`
	Path     git.Path          `json:"path,omitempty" jsonschema:"worktree_create, worktree_remove: its folder"`
	Message  string            `json:"message,omitempty" jsonschema:"commit, stash_push: the message"`
	Paths    []git.Path        `json:"paths,omitempty" jsonschema:"commit, discard, stash_push, restore: the files"`
	Commits  []plan.CommitPart `json:"commits,omitempty" jsonschema:"commit: several commits in order, instead of message and paths"`
	Reason   string            `json:"reason,omitempty" jsonschema:"one sentence for the user"`
}

// planResult is a plan as a model sees it.
type planResult struct {
	PlanID          plan.ID      `json:"planId"`
	Status          plan.Status  `json:"status"`
	ExpiresAt       time.Time    `json:"expiresAt"`
	Preview         *planPreview `json:"preview,omitempty"`
	RecoveryPointID string       `json:"recoveryPointId,omitempty"`
	// Error is the sentence alone. Git's and hooks' output can quote any file.
	Error string `json:"error,omitempty"`
	// Deviation says how the result differs from the preview, if it does.
	Deviation string `json:"deviation,omitempty"`
	// Note is the user's, on declining it. ReplacedBy is the fresh preview that they asked for.
	Note       string  `json:"note,omitempty"`
	ReplacedBy plan.ID `json:"replacedBy,omitempty"`
}

// planPreview holds paths and counts, never a patch.
type planPreview struct {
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

func (t Table) describePlan(p plan.Plan) planResult {
	result := planResult{
		PlanID: p.ID, Status: p.Status, ExpiresAt: p.ExpiresAt, RecoveryPointID: p.Result.RecoveryPoint, Note: p.Note, ReplacedBy: p.ReplacedBy,
	}
	if p.Result.Error != nil {
		result.Error = t.shareable(p.Result.Error.Error())
	}
	if p.Result.Deviation != nil {
		result.Deviation = t.shareable(p.Result.Deviation.String())
	}
	return result
}

func (t Table) describePreview(p plan.Preview) *planPreview {
	preview := &planPreview{
		Action: p.Action, Title: t.shareable(p.Title.String()), Head: p.Head, Target: p.Target, ResultTree: p.ResultTree,
		Destructive: p.Destructive, DroppedCommits: p.Dropped, RewrittenCommits: p.Rewritten, AddedCommits: p.Added,
		ChangedFiles: len(p.Files), Notes: []string{},
	}
	preview.Conflicts = clip(p.Conflicts, &preview.Truncated)
	preview.Overwrites = clip(p.Overwrites, &preview.Truncated)
	preview.Commands = clip(p.Commands, &preview.Truncated)
	for i, command := range preview.Commands {
		preview.Commands[i] = t.shareable(command)
	}
	for _, note := range p.Notes {
		preview.Notes = append(preview.Notes, t.shareable(note.Text.String()))
	}
	return preview
}

func createPlanTool() Tool {
	var actions []any
	for _, action := range plan.AgentActions() {
		actions = append(actions, string(action))
	}
	tool := defineWith("create_operation_plan",
		"Proposes an operation and returns its exact preview. Nothing changes until the user approves it. "+
			"commit with no paths takes what the user has checked; it never takes lines that they unchecked in a partly checked file. "+
			"reset_soft drops commits and keeps their changes staged; reset_mixed keeps them unstaged; "+
			"reset_hard throws them away, along with uncommitted edits. "+
			"sync fetches, then fast-forwards or pushes; if the branch has diverged, choose sync_merge, sync_rebase, "+
			"sync_remote (take the remote's version) or sync_local (overwrite the remote).",
		arguments.Choices{"action": actions}, createPlan)
	tool.aboutPlans, tool.Proposes, tool.Fetches = true, true, true
	return tool
}

func createPlan(ctx context.Context, t Table, args createPlanArgs) (planResult, error) {
	if utf8.RuneCountInString(args.Reason) > maxReasonLength {
		return planResult{}, ErrLongReason.With("limit", maxReasonLength)
	}
	lists := [][]git.Path{args.Paths}
	for _, part := range args.Commits {
		lists = append(lists, part.Paths)
	}
	for _, paths := range lists {
		for i, typed := range paths {
			clean, err := policy.CleanPath(typed)
			if err != nil {
				return planResult{}, err
			}
			paths[i] = cmp.Or(clean, ".")
		}
	}
	proposed, err := t.Host.Propose(ctx, plan.Request{
		Action: args.Action, Target: args.Target, Mainline: args.Mainline, Name: args.Name, Path: args.Path,
		Message: args.Message, Paths: args.Paths, Commits: args.Commits, Reason: args.Reason,
	})
	if err != nil {
		return planResult{}, err
	}
	result := t.describePlan(proposed)
	result.Preview = t.describePreview(proposed.Preview)
	return result, nil
}

type planArgs struct {
	PlanID plan.ID `json:"planId"`
}

func applyPlanTool() Tool {
	tool := define("apply_operation_plan", "Shows a plan to the user and asks for their approval. It never runs anything.",
		func(_ context.Context, t Table, args planArgs) (planResult, error) {
			waiting, err := t.Host.RequestApproval(args.PlanID)
			return t.describePlan(waiting), err
		})
	tool.aboutPlans, tool.Proposes = true, true
	return tool
}

type planStatusArgs struct {
	PlanID      plan.ID `json:"planId"`
	WaitSeconds uint    `json:"waitSeconds,omitempty" jsonschema:"how long to wait for it to end, at most 50"`
}

const planStatusName = "get_operation_status"

func planStatusTool() Tool {
	tool := define(planStatusName, "Whether a plan is still waiting, or how it ended, with the user's note if they declined it.",
		func(ctx context.Context, t Table, args planStatusArgs) (planResult, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(min(args.WaitSeconds, maxWaitSeconds))*time.Second)
			defer cancel()
			current, err := t.Host.AwaitPlan(ctx, args.PlanID)
			return t.describePlan(current), err
		})
	tool.aboutPlans = true
	return tool
}
