package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

func saveCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "save",
		Short: "Save a point, or name the latest if nothing has changed",
		Args:  cobra.NoArgs,
	}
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
		if errors.Is(err, recovery.ErrDiskFull) {
			return errors.Join(err, tidy(ctx, space)) // which may make room for the next
		} else if err != nil {
			return err
		}
		if skipped := point.Snapshot.Skipped; !*auto && len(skipped) > 0 {
			cmd.PrintErrln("Not saved, being too large, unreadable or past the size cap:", printable(fmt.Sprint(skipped)))
		}
		if !*auto {
			if problem := fault.From(space.Points.Mirror.Update(ctx)); problem != nil {
				cmd.PrintErrln(problem, problem.Detail)
			}
		}
		if err := tidy(ctx, space); err != nil {
			cmd.PrintErrln("The point is saved, but old ones were not tidied:", err)
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), space.Points.Timeline.Describe(point))
		}
		if !*auto {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), point.ID)
		}
		return err
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := save(cmd, args)
		if *auto && errors.Is(err, git.ErrNotARepository) {
			return nil
		}
		return err
	}
	return cmd
}

func tidy(ctx context.Context, space *workspace.Workspace) error {
	home, err := settings.FindHome()
	if err != nil || !space.Points.Upkeep.IsTidyDue(ctx) {
		return err
	}
	return space.Pipeline.Tidy(ctx, home.Settings())
}
