package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"belay/backend/platform/login"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/workspace"
)

func watchCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Save recovery points continuously, for every worktree, until interrupted",
		Args:  cobra.NoArgs,
	}
	cmd.PreRun = func(*cobra.Command, []string) { login.Start() } // a service has a poor environment too
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
		home, err := settings.FindHome()
		if err != nil {
			return err
		}
		var saver *protect.Saver
		var started sync.Once
		var lastWarning string
		saver = space.Saver(home.Settings(), func() {
			status := saver.Status()
			warning := warningOf(status)
			if warning != "" && warning != lastWarning {
				cmd.PrintErrln(warning)
			}
			lastWarning = warning
			if status.Worktrees > 0 || status.Elsewhere {
				started.Do(func() {
					_, _ = fmt.Fprintln(cmd.OutOrStdout(), "Watching", printable(space.Repo.Root()))
				})
			}
		})
		saver.Run(ctx)
		return nil
	})
	return cmd
}

// warningOf is empty if all is well.
func warningOf(status protect.Status) string {
	switch {
	case status.Problem != nil:
		return fmt.Sprintf("Not protected: %v\n%s", status.Problem, status.Problem.Detail)
	case status.Elsewhere:
		return "Another Belay is saving these points. This one takes over when it stops."
	case status.Polling:
		return "The system has no watches left, so Belay looks for changes every few seconds."
	}
	return ""
}
