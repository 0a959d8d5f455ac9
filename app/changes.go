package app

import (
	"context"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/desktop"
	"belay/backend/view/compare"
	"belay/backend/workspace"
)

// Changes reads uncommitted changes and diffs.
type Changes struct{ window *window }

// Status reads the branch and the uncommitted files.
func (c *Changes) Status(call Call) (git.Status, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (git.Status, error) { return s.Repo.Status(ctx) })
}

// SetChecked records what the user has chosen for the next commit.
func (c *Changes) SetChecked(call Call, choice workspace.Choice) error {
	return doWithin(c.window, call, func(_ context.Context, s *session) error {
		s.Checked.Set(choice)
		return nil
	})
}

// Diff compares a file's two versions. It can see set-aside work too.
func (c *Changes) Diff(call Call, request compare.Request) (compare.Result, error) {
	return inWorktree(c.window, call, func(ctx context.Context, s *workspace.Workspace) (compare.Result, error) {
		return compare.Files(ctx, s.Repo.Borrowing(s.Points.ObjectDir()), request)
	})
}

// OpenIn shows a file, or with no path the worktree, in the "editor", a "terminal"
// or the file manager's "folder".
func (c *Changes) OpenIn(call Call, tool string, path git.Path) error {
	return doWithin(c.window, call, func(ctx context.Context, s *session) error {
		loaded, _ := c.window.home.Settings().Load() // the status bar names a problem
		var chosen string
		switch desktop.Tool(tool) {
		case desktop.Editor:
			chosen = loaded.Editor
		case desktop.Terminal:
			chosen = loaded.Terminal
		}
		return desktop.Open(ctx, desktop.Tool(tool), chosen, filepath.Join(s.Repo.Root(), string(path)))
	})
}
