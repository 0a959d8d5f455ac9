package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

func deleteCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete ID… [--yes]",
		Short: "Delete points for good",
		Args:  cobra.MinimumNArgs(1),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
		if !*yes && !confirm(ctx, cmd, "This cannot be undone. Delete?") {
			return ErrNotConfirmed
		}
		ids := make([]recovery.ID, len(args))
		for i, typed := range args {
			ids[i] = recovery.ID(strings.TrimSpace(typed))
		}
		return space.Pipeline.DeletePoints(ctx, ids)
	})
	return cmd
}

func purgeCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge PATH [--yes]",
		Short: "Take a file or a folder out of every point, for good",
		Args:  cobra.ExactArgs(1),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	confirmed := func(ctx context.Context, purge func() (int, error)) error {
		if !*yes && !confirm(ctx, cmd, "This cannot be undone. Purge?") {
			return ErrNotConfirmed
		}
		count, err := purge()
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "Points that had it:", count)
		}
		return err
	}
	inWorktree := dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
		paths, err := dir.inWorktree(space, args)
		if err != nil {
			return err
		}
		err = confirmed(ctx, func() (int, error) { return space.Pipeline.Purge(ctx, paths[0]) })
		if _, statErr := os.Lstat(dir.resolve(args[0])); err == nil && statErr == nil {
			cmd.PrintErrln("It is still on disk, so the next point holds it again. Delete it, or if it is ignored, add it to recovery.exclude.")
		}
		return err
	})
	cmd.RunE = withHome(func(ctx context.Context, home settings.Home, args []string) error {
		projects := workspace.ProjectsIn(home)
		folder := dir.resolve(".")
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil || len(projects.At(folder)) == 0 {
			return inWorktree(cmd, args)
		}
		return confirmed(ctx, func() (int, error) { return projects.Purge(ctx, folder, git.Path(args[0])) })
	})
	return cmd
}
