package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/platform/disk"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/workspace"
)

func projectsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "projects", Short: "List the projects of which a copy is kept outside them", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print an array")
	cmd.RunE = withHome(func(ctx context.Context, home settings.Home, _ []string) error {
		projects := workspace.ProjectsIn(home)
		if err := projects.Expire(ctx); err != nil {
			cmd.PrintErrln(err)
		}
		list := recovery.DescribeKept(projects.All())
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), list)
		}
		var text strings.Builder
		for _, kept := range list {
			fmt.Fprintln(&text, printable(describeKept(kept)))
		}
		_, err := fmt.Fprint(cmd.OutOrStdout(), text.String())
		return err
	})
	return cmd
}

func describeKept(kept recovery.Kept) string {
	text := fmt.Sprintf("%s  %8.1f MB  %s", kept.LastSaved.Local().Format(time.DateTime), float64(kept.Bytes)/(1<<20), kept.Path)
	switch {
	case kept.Deletion != nil && kept.Deletion.Agent != nil:
		return text + " (missing since " + kept.Deletion.Agent.Name + " ran: " + kept.Deletion.Agent.Command + ")"
	case kept.Missing:
		return text + " (missing)"
	}
	return text
}

// projectsAt takes a path, or an id from the list.
func (f *folder) projectsAt(home settings.Home, typed string) ([]mirror.Project, error) {
	projects := workspace.ProjectsIn(home)
	if project, err := projects.Read(typed); err == nil {
		return []mirror.Project{project}, nil
	}
	path, err := disk.TypedPath(typed)
	if err != nil {
		return nil, err
	}
	found := projects.At(f.resolve(path))
	if len(found) == 0 {
		return nil, recovery.ErrNotKept.With("path", disk.RealPath(f.resolve(path)))
	}
	return found, nil
}

func reviveCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revive PATH [--to DIR] [--yes]",
		Short: "Make a deleted project again, as it was last saved",
		Args:  cobra.ExactArgs(1),
	}
	to := cmd.Flags().String("to", "", "an empty or new `DIR` to make it in, in place of its own")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	cmd.RunE = withHome(func(ctx context.Context, home settings.Home, args []string) error {
		found, err := dir.projectsAt(home, args[0])
		if err != nil {
			return err
		}
		if *to != "" {
			if *to, err = disk.TypedPath(*to); err != nil {
				return err
			}
			*to = dir.resolve(*to)
		}
		return revive(ctx, cmd, home, found[0], *to, *yes)
	})
	return cmd
}

func revive(ctx context.Context, cmd *cobra.Command, home settings.Home, project mirror.Project, to string, yes bool) error {
	revival, err := workspace.PlanRevival(ctx, project, to)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	_, _ = fmt.Fprintln(out, printable(describeKept(recovery.DescribeKept([]mirror.Project{project})[0])))
	for _, note := range revival.Notes {
		_, _ = fmt.Fprintln(out, " ", printable(note.String()))
	}
	if !yes && !confirm(ctx, cmd, "Revive?") {
		return ErrNotConfirmed
	}
	warnings, err := revival.Run(ctx, workspace.OptionsIn(home))
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		cmd.PrintErrln("Warning:", printable(warning.String()))
	}
	_, err = fmt.Fprintf(out, "\nRevived in %s.\n", printable(revival.Path.String()))
	return err
}

func forgetCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget PATH [--yes]",
		Short: "Delete what is kept of a project outside it",
		Args:  cobra.ExactArgs(1),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	cmd.RunE = withHome(func(ctx context.Context, home settings.Home, args []string) error {
		found, err := dir.projectsAt(home, args[0])
		if err != nil {
			return err
		}
		// A new clone in the same place is another project.
		if found[0].IsMissing() {
			found = slices.DeleteFunc(found, func(project mirror.Project) bool { return !project.IsMissing() })
		}
		for _, kept := range recovery.DescribeKept(found) {
			_, _ = fmt.Fprintln(cmd.OutOrStdout(), printable(describeKept(kept)))
		}
		if !*yes && !confirm(ctx, cmd, "This cannot be undone. Forget?") {
			return ErrNotConfirmed
		}
		for _, project := range found {
			if err := workspace.ProjectsIn(home).Forget(ctx, project); err != nil {
				return err
			}
		}
		return nil
	})
	return cmd
}
