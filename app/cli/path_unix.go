//go:build unix

package cli

import "github.com/spf13/cobra"

// installerCommands are none, since here the packages put the programs on the PATH.
func installerCommands() []*cobra.Command { return nil }
