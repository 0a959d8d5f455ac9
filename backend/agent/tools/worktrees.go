package tools

import (
	"context"
	"time"

	"belay/backend/git"
	"belay/backend/view/worktrees"
)

type worktreesResult struct {
	MainBranch string          `json:"mainBranch"`
	Worktrees  []worktreeState `json:"worktrees"`
	Truncated  bool            `json:"truncated"`
}

type worktreeState struct {
	// RepositoryID is absent for one that is missing, and for the assistant.
	RepositoryID     string             `json:"repositoryId,omitempty"`
	Path             git.Path           `json:"path"`
	Branch           string             `json:"branch"`
	Head             git.Hash           `json:"head"`
	Current          bool               `json:"current"`
	UncommittedFiles int                `json:"uncommittedFiles"`
	Ahead            int                `json:"ahead"`
	Behind           int                `json:"behind"`
	LastActivity     time.Time          `json:"lastActivity,omitzero"`
	Merged           bool               `json:"merged"`
	Locked           bool               `json:"locked"`
	Missing          bool               `json:"missing"`
	Conflicts        []worktreeConflict `json:"conflicts"`
	Error            string             `json:"error,omitempty"`
}

type worktreeConflict struct {
	Branch   string     `json:"branch"`
	Worktree git.Path   `json:"worktree,omitempty"`
	Paths    []git.Path `json:"paths"`
}

func worktreesTool() Tool {
	return define("list_worktrees", "Each worktree's state and predicted conflicts. They count uncommitted edits, and are with "+
		"other worktrees or the main branch. Pass a worktree's own repositoryId to read and propose there.",
		func(ctx context.Context, t Table, args skipArg) (result worktreesResult, err error) {
			survey, err := t.Host.Worktrees(ctx)
			result.MainBranch = survey.MainBranch.Short()
			result.Worktrees = []worktreeState{}
			for _, state := range page(survey.Worktrees, args.Skip, maxListed, &result.Truncated) {
				result.Worktrees = append(result.Worktrees, t.describeWorktree(state, &result.Truncated))
			}
			return result, err
		})
}

func (t Table) describeWorktree(w worktrees.State, truncated *bool) worktreeState {
	state := worktreeState{
		Path:             w.Path,
		Branch:           w.Branch.Short(),
		Head:             w.Head.Commit,
		Current:          w.Current,
		UncommittedFiles: w.Uncommitted,
		Ahead:            w.Ahead,
		Behind:           w.Behind,
		Merged:           w.Merged,
		Locked:           w.Locked,
		Missing:          w.Missing,
		Conflicts:        []worktreeConflict{},
	}
	if w.Active > 0 {
		state.LastActivity = time.Unix(min(w.Active, time.Now().Unix()), 0).UTC()
	}
	if t.identify != nil && !w.Missing {
		state.RepositoryID = t.identify(w.Worktree)
	}
	if w.Problem != nil {
		state.Error = t.shareable(w.Problem.Error())
	}
	for _, conflict := range w.Conflicts {
		state.Conflicts = append(state.Conflicts, worktreeConflict{
			Branch:   conflict.Branch.Short(),
			Worktree: conflict.Worktree,
			Paths:    clip(conflict.Paths, truncated),
		})
	}
	return state
}
