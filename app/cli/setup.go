package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/platform/settings"
	"belay/backend/protect/agentsetup"
	"belay/backend/protect/hook"
)

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup AGENT [--remove] [--yes]",
		Short: "Add Belay's hooks and MCP server to an agent: " + strings.Join(hook.Agents, ", "),
		Args:  cobra.ExactArgs(1),
	}
	remove := cmd.Flags().Bool("remove", false, "take them out again")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	cmd.RunE = withHome(func(ctx context.Context, _ settings.Home, args []string) error {
		program, err := agentsetup.ThisProgram()
		if err != nil {
			return err
		}
		request := agentsetup.Request{Agent: strings.ToLower(strings.TrimSpace(args[0])), Remove: *remove}
		changes, err := agentsetup.Plan(request, program)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if len(changes) == 0 {
			_, err = fmt.Fprintln(out, "Nothing needs to change.")
			return err
		}
		for _, change := range changes {
			_, _ = fmt.Fprintf(out, "%s\n%s\n", change.File, change.Diff)
		}
		if !*yes && !confirm(ctx, cmd, "Make these changes?") {
			return ErrNotConfirmed
		}
		if err := agentsetup.Apply(request, program, changes); err != nil {
			return err
		}
		_, err = fmt.Fprintln(out, request.NextStep())
		return err
	})
	return cmd
}
