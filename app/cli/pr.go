package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/forge/connect"
	"belay/backend/platform/settings"
	"belay/backend/workspace"
)

func pullRequestsCommand(dir *folder) *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "List the open ones, the newest first",
		Args:  cobra.NoArgs,
	}
	asJSON := list.Flags().Bool("json", false, "print a list of objects")
	list.RunE = withHome(func(ctx context.Context, home settings.Home, _ []string) error {
		space, err := workspace.Open(ctx, dir.resolve("."), workspace.Options{Forges: &connect.Hosts{Settings: home.Settings()}})
		if err != nil {
			return err
		}
		defer space.Close()
		open, err := space.Pulls.List(ctx)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(list.OutOrStdout(), open)
		}
		var text strings.Builder
		for _, pull := range open {
			line := fmt.Sprintf("#%d %s (%s into %s; checks: %s)", pull.Number, pull.Title, pull.Head, pull.Base, pull.Checks)
			fmt.Fprintln(&text, printable(line))
		}
		_, err = io.WriteString(list.OutOrStdout(), text.String())
		return err
	})
	cmd := &cobra.Command{Use: "pr", Short: "Read the repository's pull requests"}
	cmd.AddCommand(list)
	return cmd
}
