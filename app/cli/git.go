package cli

import (
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/agent/gitcall"
	"belay/backend/gittool"
)

// maxInputBytes is enough to tell that a call is past its limit.
const maxInputBytes = 2 << 20

func gitCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "git [--governed] JSON",
		Short: "Run a structured git command, and print its output and exit code as JSON",
		Long: "Run a structured git command, and print its output and exit code as JSON.\n" +
			"With - for JSON, the command is read from standard input.\n\n" +
			"Commands: status, log, diff, remote, branch, checkout, stash, worktree",
		Example: `  belay git '{"command": "worktree", "subcommand": "create", "name": "retry", "path": "../retry"}'`,
		Args:    cobra.ExactArgs(1),
	}
	isGoverned := cmd.Flags().Bool("governed", false, "have the user approve a write in the window, and keep secrets out of a read")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		call, err := readCall(args[0], cmd.InOrStdin())
		if err != nil {
			refusal := gittool.Result{Output: err.Error() + "\n", ExitCode: exitWrongUsage}
			return printOutcome(cmd.OutOrStdout(), refusal, err)
		}
		ctx, stop := untilInterrupted()
		defer stop()
		run := gittool.Run
		if *isGoverned {
			run = gittool.RunGoverned
		}
		result, err := run(ctx, dir.resolve("."), gittool.Request(call))
		return failure(printOutcome(cmd.OutOrStdout(), result, err))
	}
	return cmd
}

func readCall(argument string, stdin io.Reader) (gitcall.Call, error) {
	if argument != "-" {
		return gitcall.Parse([]byte(argument))
	}
	decoded := transform.NewReader(stdin, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxInputBytes))
	if err != nil {
		return gitcall.Call{}, err
	}
	return gitcall.Parse(text)
}
