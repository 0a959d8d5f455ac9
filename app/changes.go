package app

import (
	"context"
	"path/filepath"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/desktop"
	"belay/backend/review"
	"belay/backend/view/compare"
	"belay/backend/workspace"
)

// Changes reads uncommitted changes and diffs.
type Changes struct{ window *window }

// Status reads the branch and the uncommitted files.
func (c *Changes) Status(call Call) (git.Status, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (git.Status, error) { return s.Repo.Status(ctx) })
}

// LineCounts are those of the uncommitted files, by path.
type LineCounts struct {
	ByPath git.Map[git.Path, git.LineCount] `json:"byPath" ts_type:"Record<string, {added: number, removed: number}>"`
}

// CountLines is apart from the status, which must not wait for it.
func (c *Changes) CountLines(call Call, head git.Hash, untracked []git.Path) (LineCounts, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (LineCounts, error) {
		counts, err := compare.CountLines(ctx, s.Repo, head, untracked)
		return LineCounts{ByPath: counts}, err
	})
}

// Moves are the old names of the untracked files that were moved, by path.
type Moves struct {
	ByPath git.Map[git.Path, git.Path] `json:"byPath" ts_type:"Record<string, string>"`
}

// FindMoves is apart from the status, which has each as two changes, as git does.
func (c *Changes) FindMoves(call Call, head git.Hash, untracked []git.Path) (Moves, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (Moves, error) {
		moves, err := s.Repo.MovedFiles(ctx, head, untracked)
		return Moves{ByPath: moves}, err
	})
}

// Committer is what the config says of the user's commits.
type Committer struct {
	Email    string       `json:"email"`
	Template git.Template `json:"template"`
	// Problem is why the template cannot be read, if it cannot.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Committer reads it afresh.
func (c *Changes) Committer(call Call) (Committer, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (Committer, error) {
		template, problem := s.Repo.CommitTemplate(ctx)
		email, err := s.Repo.UserEmail(ctx)
		return Committer{Email: email, Template: template, Problem: fault.From(problem)}, err
	})
}

// SetChecked records what the user has chosen for the next commit.
func (c *Changes) SetChecked(call Call, choice workspace.Choice) error {
	return doWithin(c.window, call, func(_ context.Context, s *session) error {
		s.Checked.Set(choice)
		return nil
	})
}

// Diff compares a file's two versions. It can see set-aside work too, and what a review shows.
func (c *Changes) Diff(call Call, request compare.Request) (compare.Result, error) {
	return inWorktree(c.window, call, func(ctx context.Context, s *workspace.Workspace) (compare.Result, error) {
		return compare.Files(ctx, review.Objects(s.Repo, s.Points), request)
	})
}

// Find lists the lines that have a text, in the diffs of several files.
func (c *Changes) Find(call Call, search compare.Search) (compare.Found, error) {
	return inWorktree(c.window, call, func(ctx context.Context, s *workspace.Workspace) (compare.Found, error) {
		return compare.Find(ctx, review.Objects(s.Repo, s.Points), search)
	})
}

// OpenIn shows a file, or with no path the worktree, in the "editor", a "terminal"
// or the file manager's "folder".
func (c *Changes) OpenIn(call Call, tool string, path git.Path) error {
	_, err := inWorktree(c.window, call, func(ctx context.Context, s *workspace.Workspace) (struct{}, error) {
		loaded, _ := c.window.home.Settings().Load() // the status bar names a problem
		var chosen string
		switch desktop.Tool(tool) {
		case desktop.Editor:
			chosen = loaded.Editor
		case desktop.Terminal:
			chosen = loaded.Terminal
		}
		return struct{}{}, desktop.Open(ctx, desktop.Tool(tool), chosen, filepath.Join(s.Repo.Root(), string(path)))
	})
	return err
}
