package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/fault"
	"belay/backend/ops"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

// Reasons why a restore did not run.
const (
	ErrNotConfirmed fault.Code = "not_confirmed"
	ErrOutside      fault.Code = "path_not_in_worktree"
)

func recoveryCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recovery",
		Short: "Save, list and restore recovery points",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		saveCommand(dir),
		listCommand(dir),
		showCommand(dir),
		restoreCommand(dir),
		deleteCommand(dir),
		purgeCommand(dir),
		projectsCommand(),
		reviveCommand(dir),
		forgetCommand(dir),
	)
	return cmd
}

func listCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List this worktree's points, newest first", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print an array")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
		if err := errors.Join(space.Pipeline.CatchUp(ctx), space.Points.CheckForLosses(ctx)); err != nil {
			cmd.PrintErrln(err)
		}
		moments, err := space.Points.Timeline.List()
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), moments)
		}
		var text strings.Builder
		for _, moment := range moments {
			when := moment.Time.Local().Format(time.DateTime)
			fmt.Fprintf(&text, "%s  %s  %s\n", moment.ID, when, printable(describeMoment(moment)))
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text.String())
		return err
	})
	return cmd
}

func describeMoment(moment recovery.Moment) string {
	text := cmp.Or(moment.Label, "Saved")
	if moment.Automatic {
		text = "Saved automatically"
	}
	operation := moment.Operation
	switch {
	case moment.Problem != nil:
		return moment.Problem.Error()
	case operation != nil && operation.Outcome == recovery.Interrupted:
		text = "Before: " + text + " (interrupted)"
	case operation != nil, moment.Loss != nil:
		text = "Before: " + text
	}
	if agent := moment.Agent; agent != nil {
		text += " (" + agent.Name + ": " + cmp.Or(agent.Command, agent.Tool) + ")"
	}
	if moment.Pinned {
		return text + " (pinned)"
	}
	return text
}

func showCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID [-- PATH…]",
		Short: "Print what restoring a point would change",
		Args:  cobra.MinimumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the preview object")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
		request, err := dir.restoreRequest(space, args)
		if err != nil {
			return err
		}
		preview, err := space.Pipeline.Preview(ctx, plan.FromCommandLine, request)
		if err != nil {
			return unlessUnchanged(cmd, err, *asJSON)
		}
		return printPreview(cmd.OutOrStdout(), preview, *asJSON)
	})
	return cmd
}

// unlessUnchanged takes a worktree that is already as in the point for a success.
func unlessUnchanged(cmd *cobra.Command, err error, asJSON bool) error {
	if fault.From(err).Code != ops.ErrNothingToDo || asJSON {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Nothing differs from that point.")
	return err
}

func (f *folder) restoreRequest(space *workspace.Workspace, args []string) (plan.Request, error) {
	point := undo.PointArgs{Target: strings.TrimSpace(args[0])}
	paths, err := f.inWorktree(space, args[1:])
	return undo.Restore.Request(undo.RestoreArgs{PointArgs: point, Paths: paths}), err
}
