package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"belay/backend/platform/settings"
	"belay/backend/protect"
)

func serviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Start “watch --all” at each login, for this user",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		serviceAction("install", "Start it at each login", protect.Service.Install),
		serviceAction("remove", "Stop starting it, and end it", protect.Service.Remove),
		serviceAction("status", "Say whether it is installed, and running", func(protect.Service) error { return nil }),
	)
	return cmd
}

// serviceAction makes a command that ends by saying how things stand.
func serviceAction(name, short string, act func(protect.Service) error) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print the status as an object")
	cmd.RunE = withHome(func(_ context.Context, home settings.Home, _ []string) error {
		service := protect.Service{Home: home}
		if err := act(service); err != nil {
			return err
		}
		status, err := service.Status()
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), status)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), describeService(status))
		return err
	})
	return cmd
}

func describeService(status protect.ServiceStatus) string {
	switch {
	case status.IsInstalled && status.IsRunning:
		return "Installed, and running: " + status.Place
	case status.IsInstalled:
		return "Installed: " + status.Place + "\nIt is not running. It starts at your next login, or now with “watch --all”."
	case status.IsRunning:
		return "Not installed. A “watch --all” is still running; one that was started at login ends within seconds."
	}
	return "Not installed."
}
