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

// Writes reports whether a checked call asks for an operation, and not for a read.
func (c Call) Writes() bool {
	return c.switches() || c.stashes() || c.Subcommand == "create" || c.Subcommand == "remove"
}

func (c Call) switches() bool {
	return c.Command == "checkout" || c.Command == "branch" && c.Name != ""
}

func (c Call) stashes() bool {
	return c.Command == "stash" && (c.Message != "" || c.IncludeUntracked != nil)
}

// Request is what a call that writes asks of the pipeline.
func (c Call) Request(ctx context.Context, repo *git.Repository) (plan.Request, error) {
	target := cmp.Or(c.Ref, c.Base)
	ifUncommitted := plan.Refuse
	if c.Force {
		ifUncommitted = plan.Overwrite
	}
	var folder git.Path
	_ = folder.UnmarshalText([]byte(c.Path)) // any text is valid

	switch {
	case c.switches():
		return plan.NewRequest("checkout", plan.Args{"target": target, "name": c.Name, "ifUncommitted": ifUncommitted}), nil
	case c.stashes():
		includeUntracked := c.IncludeUntracked != nil && *c.IncludeUntracked
		return plan.NewRequest("stash_push", plan.Args{"message": c.Message, "includeUntracked": includeUntracked}), nil
	case c.Subcommand == "create":
		if c.NewBranch {
			target = string(git.HeadRef) // with a start, the branch must be new
		}
		return plan.NewRequest("worktree_create", plan.Args{"path": folder, "name": c.Name, "target": target}), nil
	case folder != "":
		return plan.NewRequest("worktree_remove", plan.Args{"path": folder, "name": c.Name, "ifUncommitted": ifUncommitted}), nil
	}
	folder, err := folderOf(ctx, repo, c.Name)
	return plan.NewRequest("worktree_remove", plan.Args{"path": folder, "ifUncommitted": ifUncommitted}), err
}

// folderOf finds a worktree by its branch, or else by the name of its folder.
func folderOf(ctx context.Context, repo *git.Repository, name string) (git.Path, error) {
	worktrees, err := repo.Worktrees(ctx)
	folder := git.Path(name)
	for _, w := range worktrees {
		if w.Branch.Short() == name {
			return w.Path, nil
		}
		if filepath.Base(string(w.Path)) == name {
			folder = w.Path
		}
	}
	return folder, err
}

// Describe says how a plan stands. It leaves out git's and hooks' own output.
func Describe(p plan.Plan, view View) Result {
	result := Result{ExitCode: 1, PlanID: string(p.ID), Status: string(p.Status), RecoveryPointID: p.Result.RecoveryPoint}
	lines := []string{p.Preview.Title.String()}
	switch {
	case p.Status == plan.Completed:
		result.ExitCode = 0
	case p.Status.IsWaiting(), p.Status == plan.Running:
		result.ExitCode = 0
		lines = append(lines, textAwaiting.With().String())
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
	result.Output = view.Text(strings.Join(lines, "\n")) + "\n"
	if p.Note != "" {
		result.Output += textNote.With("note", p.Note).String() + "\n"
	}
	return result
}
