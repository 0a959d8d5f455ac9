package gitcall

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
)

// What to tell a caller of a plan that has not completed.
const (
	textAwaiting message.Key = "outcome.awaiting"
	textStopped  message.Key = "outcome.stopped"
	textNotRun   message.Key = "outcome.not_run"
	textNote     message.Key = "outcome.note"
)

// Request is what a call that writes asks of the pipeline.
func (c Call) Request(ctx context.Context, repo *git.Repository) (plan.Request, error) {
	req := plan.Request{
		Action: c.Action(), Target: cmp.Or(c.Ref, c.Base), Name: c.Name, Message: c.Message,
		IncludeUntracked: c.IncludeUntracked != nil && *c.IncludeUntracked, IfUncommitted: plan.Refuse,
	}
	_ = req.Path.UnmarshalText([]byte(c.Path)) // any text is valid
	if c.Force {
		req.IfUncommitted = plan.Overwrite
	}
	if c.NewBranch && req.Action == plan.WorktreeCreate {
		req.Target = string(git.HeadRef) // with a start, the branch must be new
	}
	if req.Action != plan.WorktreeRemove || c.Path != "" {
		return req, nil
	}
	req.Name = "" // it only leads to the folder
	worktrees, err := repo.Worktrees(ctx)
	req.Path = git.Path(c.Name)
	for _, w := range worktrees {
		if w.Branch.Short() == c.Name {
			req.Path = w.Path
			break
		} else if filepath.Base(string(w.Path)) == c.Name {
			req.Path = w.Path
		}
	}
	return req, err
}

// Describe says how a plan stands. It leaves out git's and hooks' own output.
func Describe(p plan.Plan, view View) Result {
	result := Result{ExitCode: 1, PlanID: string(p.ID), Status: string(p.Status), RecoveryPointID: p.Result.RecoveryPoint}
	lines := []string{p.Preview.Title.String()}
	switch {
	case p.Status == plan.Completed:
		result.ExitCode = 0
	case p.Status.IsWaiting(), p.Status == plan.Running:
		result.ExitCode, lines = 0, append(lines, textAwaiting.With().String())
	case p.Result.Error != nil:
		lines = append(lines, p.Result.Error.Error())
	case p.Status == plan.NeedsAttention:
		lines = append(lines, textStopped.With().String())
	default:
		lines = append(lines, textNotRun.With("status", p.Status).String())
	}
	if p.Result.Deviation != nil {
		lines = append(lines, p.Result.Deviation.String())
	}
	if result.Output = view.Text(strings.Join(lines, "\n")) + "\n"; p.Note != "" {
		result.Output += textNote.With("note", p.Note).String() + "\n"
	}
	return result
}
