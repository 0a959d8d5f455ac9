package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"belay/backend/platform/login"
)

// installerCommands are for the installer, whose own strings are too short for a long PATH.
func installerCommands() []*cobra.Command {
	return []*cobra.Command{pathCommand("add-to-path", true), pathCommand("remove-from-path", false)}
}

func pathCommand(name string, isOn bool) *cobra.Command {
	return &cobra.Command{
		Use:    name,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			program, err := os.Executable()
			if err != nil {
				return failure(err)
			}
			return failure(login.SetOnUserPath(filepath.Dir(program), isOn))
		},
	}
}
