package tools

import (
	"cmp"
	"context"
	"fmt"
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
	// Undone is set once the user has taken back what it did.
	Undone bool `json:"undone,omitempty"`
	// Note is the user's, on declining it. ReplacedBy is the fresh preview that they asked for.
	Note       string  `json:"note,omitempty"`
	ReplacedBy plan.ID `json:"replacedBy,omitempty"`
}

// planPreview holds paths and counts, never a patch.
type planPreview struct {
	Action           plan.Action         `json:"action"`
	Title            string              `json:"title"`
	Head             git.Hash            `json:"head"`
	Target           git.Hash            `json:"target"`
	ResultTree       git.Hash            `json:"resultTree,omitempty"`
	Conflicts        []git.Path          `json:"conflicts"`
	Overwrites       []git.Path          `json:"overwrites"`
	Destructive      bool                `json:"destructive"`
	DroppedCommits   int                 `json:"droppedCommits"`
	RewrittenCommits int                 `json:"rewrittenCommits"`
	AddedCommits     int                 `json:"addedCommits"`
	ChangedFiles     int                 `json:"changedFiles"`
	Notes            []string            `json:"notes"`
	Commands         []string            `json:"commands"`
	Refs             []plan.RefUpdate    `json:"refs"`
	RemoteEffects    []plan.RemoteEffect `json:"remoteEffects"`
	Steps            []*planPreview      `json:"steps,omitempty"`
	Truncated        bool                `json:"truncated"`
}

func (t Table) describePlan(p plan.Plan) planResult {
	result := planResult{
		PlanID:          p.ID,
		Status:          p.Status,
		ExpiresAt:       p.ExpiresAt,
		RecoveryPointID: p.Result.RecoveryPoint,
		Undone:          t.Host.IsUndone(p),
		Note:            p.Note,
		ReplacedBy:      p.ReplacedBy,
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
		Action:           p.Action,
		Title:            t.shareable(p.Title.String()),
		Head:             p.Head,
		Target:           p.Target,
		ResultTree:       p.ResultTree,
		Destructive:      p.Destructive,
		DroppedCommits:   p.Dropped,
		RewrittenCommits: p.Rewritten,
		AddedCommits:     p.Added,
		ChangedFiles:     len(p.Files),
		Notes:            []string{},
	}
	preview.Conflicts = clip(p.Conflicts, &preview.Truncated)
	preview.Overwrites = clip(p.Overwrites, &preview.Truncated)
	preview.Refs = clip(p.Refs, &preview.Truncated)
	preview.RemoteEffects = clip(p.RemoteEffects, &preview.Truncated)
	preview.Commands = clip(p.Commands, &preview.Truncated)
	for i, command := range preview.Commands {
		preview.Commands[i] = t.shareable(command)
	}
	for _, note := range p.Notes {
		preview.Notes = append(preview.Notes, t.shareable(note.Text.String()))
	}
	for _, step := range p.Steps {
		preview.Steps = append(preview.Steps, t.describePreview(step))
	}
	return preview
}

// CreatePlanName is that of the tool which proposes.
const CreatePlanName = "create_operation_plan"

func createPlanTool(agent plan.Origin) Tool {
	description := "Proposes an operation and returns its exact preview. " +
		"Nothing changes until the user approves it. " + hints(agent)
	tool := defineOn(CreatePlanName, description, planForm(agent), createPlan)
	tool.Extras = []string{"steps"}
	tool.aboutPlans = true
	tool.Proposes = true
	tool.Fetches = true
	return tool
}

func createPlan(ctx context.Context, t Table, request plan.Request) (planResult, error) {
	if request.Action == "" && len(request.Steps) == 0 {
		return planResult{}, arguments.ErrInvalid.With("cause", "give an action, or steps")
	}
	for _, step := range append([]plan.Request{request}, request.Steps...) {
		if utf8.RuneCountInString(step.Reason) > maxReasonLength {
			return planResult{}, ErrLongReason.With("limit", maxReasonLength)
		}
		if err := cleanPaths(map[string]any(step.Args)); err != nil {
			return planResult{}, err
		}
	}
	proposed, err := t.Host.Propose(ctx, request)
	if err != nil {
		return planResult{}, err
	}
	result := t.describePlan(proposed)
	result.Preview = t.describePreview(proposed.Preview)
	return result, nil
}

// cleanPaths gives each list named "paths", at any depth of decoded JSON, the form that git uses.
func cleanPaths(value any) (err error) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			err = cmp.Or(err, cleanPaths(item))
		}
	case map[string]any:
		for _, field := range value {
			err = cmp.Or(err, cleanPaths(field))
		}
		paths, _ := value["paths"].([]any)
		for i, typed := range paths {
			var path git.Path
			_ = path.UnmarshalText(fmt.Append(nil, typed)) // any text is valid
			clean, cleanErr := policy.CleanPath(path)
			paths[i] = cmp.Or(clean, ".")
			err = cmp.Or(err, cleanErr)
		}
	}
	return err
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
	tool.aboutPlans = true
	tool.Proposes = true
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
