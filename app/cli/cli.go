// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"belay/backend/fault"
	"belay/backend/platform/askpass"
	"belay/backend/platform/login"
)

// ErrNoWindow is what belay-cli says when it is asked to open a repository.
const ErrNoWindow fault.Code = "no_window"

const (
	exitFailed     = 1
	exitWrongUsage = 2
)

// version is set by the linker.
var version = "development"

// Version is that of this build.
func Version() string { return version }

// Run runs the program's command line and returns its exit status. openWindow
// is nil in a program that has no window; its path is empty if none was given.
func Run(name string, openWindow func(path string) error) int {
	askpass.ExitIfAsked()
	cobra.MousetrapHelpText = "" // with it, cobra exits if Explorer or the Start menu started the program
	defer login.Stop()
	root := &cobra.Command{
		Use:           name + " [PATH]",
		Short:         "A Git client for people who work beside AI",
		Version:       version,
		Args:          cobra.MaximumNArgs(1),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	var dir folder
	root.PersistentFlags().StringVarP((*string)(&dir), "directory", "C", "", "run as if started in `PATH`")
	// It is for the commands that the system and agents start, whose environment is not the user's.
	root.PersistentFlags().Func("home", "", func(home string) error { return os.Setenv("BELAY_HOME", home) })
	root.PersistentFlags().Lookup("home").Hidden = true
	root.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case openWindow == nil && len(args) == 0:
			return cmd.Help()
		case openWindow == nil:
			return ErrNoWindow
		case len(args) == 0:
			return failure(openWindow(string(dir)))
		}
		return failure(openWindow(dir.resolve(args[0])))
	}
	root.AddCommand(
		previewCommand(&dir),
		branchesCommand(&dir),
		reviewCommand(&dir),
		pullRequestsCommand(&dir),
		recoveryCommand(&dir),
		watchCommand(&dir),
		serviceCommand(),
		hookCommand(&dir),
		setupCommand(),
		mcpCommand(&dir),
		snapshotCommand(&dir),
		gitCommand(&dir),
	)
	root.AddCommand(installerCommands()...)

	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	if failed, ok := errors.AsType[failedError](err); ok {
		if detail := fault.From(failed.error).Detail; detail != "" {
			fmt.Fprintf(os.Stderr, "\n%s\n", detail)
		}
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "Run “%s --help” for usage.\n", cmd.CommandPath())
	if cmd.Name() == "hook" {
		return exitFailed // an agent takes the other status for a refusal of its command
	}
	return exitWrongUsage
}

// failedError marks a command that was understood and then failed. Every other
// error is wrong usage.
type failedError struct{ error }

func (f failedError) Unwrap() error { return f.error }

func failure(err error) error {
	if err == nil {
		return nil
	}
	return failedError{err}
}

func untilInterrupted() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}
