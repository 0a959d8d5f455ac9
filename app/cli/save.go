package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/protect"
	"belay/backend/recovery"
	"belay/backend/settings"
	"belay/backend/workspace"
)

func saveCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{Use: "save", Short: "Save a point, or name the latest if nothing has changed", Args: cobra.NoArgs}
	label := cmd.Flags().StringP("message", "m", "", "a `LABEL` for the point")
	asJSON := cmd.Flags().Bool("json", false, "print the point as an object")
	auto := cmd.Flags().Bool("auto", false, "for a hook: print nothing, do nothing outside a repository, and let the point thin out")
	cmd.MarkFlagsMutuallyExclusive("auto", "message")
	cmd.MarkFlagsMutuallyExclusive("auto", "json")

	save := dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) (err error) {
		debug.SetGCPercent(400) // a hook waits for this, and it is over at once
		var point recovery.Point
		if *auto {
			point, err = space.Points.SaveAutomatically(ctx)
		} else {
			point, err = space.Points.Save(ctx, *label)
		}
		if err != nil {
			return err
		}
		if err := tidy(ctx, space); err != nil {
			cmd.PrintErrln("The point is saved, but old ones were not tidied:", err)
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), space.Points.Describe(point))
		} else if !*auto {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), point.ID)
		}
		return err
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := save(cmd, args); !*auto || !errors.Is(err, git.ErrNotARepository) {
			return err
		}
		return nil
	}
	return cmd
}

func tidy(ctx context.Context, space *workspace.Workspace) error {
	home, err := settings.FindHome()
	if err != nil || !space.Points.IsTidyDue() {
		return err
	}
	return space.Pipeline.Tidy(ctx, home.Settings())
}

func watchCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{Use: "watch", Short: "Save recovery points continuously, for every worktree, until interrupted", Args: cobra.NoArgs}
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
		home, err := settings.FindHome()
		if err != nil {
			return err
		}
		var guard *protect.Guard
		var started sync.Once
		var lastWarning string
		guard = space.Guard(home.Settings(), func() {
			status, warning := guard.Status(), ""
			switch {
			case status.Problem != nil:
				warning = fmt.Sprintf("Not protected: %v\n%s", status.Problem, status.Problem.Detail)
			case status.Elsewhere:
				warning = "Another Belay is saving these points. This one takes over when it stops."
			case status.Polling:
				warning = "The system has no watches left, so Belay looks for changes every few seconds."
			}
			if warning != "" && warning != lastWarning {
				cmd.PrintErrln(warning)
			}
			if lastWarning = warning; status.Worktrees > 0 || status.Elsewhere {
				started.Do(func() { _, _ = fmt.Fprintln(cmd.OutOrStdout(), "Watching", printable(space.Repo.Root())) })
			}
		})
		guard.Run(ctx)
		return nil
	})
	return cmd
}
