package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/view/probe"
	"belay/backend/workspace"
)

// ErrBadLimit refuses a flag's value. Cobra adds the flag's name.
const ErrBadLimit fault.Code = "bad_limit"

// limit is a flag that is zero unless it was given.
type limit int

func (l *limit) String() string { return strconv.Itoa(int(*l)) }
func (*limit) Type() string     { return "int" }

func (l *limit) Set(text string) error {
	if (*settings.Size)(l).UnmarshalJSON([]byte(strconv.Quote(text))) != nil {
		return ErrBadLimit.With("limit", settings.MaxSize)
	}
	return nil
}

func snapshotCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Print the branch and the uncommitted paths as JSON, and change nothing",
		Args:  cobra.NoArgs,
	}
	var given probe.Limits
	flags := cmd.Flags()
	flags.Var((*limit)(&given.TimeoutMs), "timeout-ms", "fail after `N` milliseconds")
	flags.Var((*limit)(&given.MaxGitStdoutBytes), "max-git-stdout-bytes", "fail if git prints more than `N` bytes")
	flags.Var((*limit)(&given.MaxPathRecords), "max-path-records", "list at most `N` paths")
	flags.Var((*limit)(&given.MaxResultBytes), "max-result-bytes", "leave out paths to fit in `N` bytes")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		taken, err := runProbe(dir.resolve("."), given)
		if err != nil {
			return failure(printOutcome(cmd.OutOrStdout(), tools.Refuse("", err).Value, err))
		}
		return failure(printJSON(cmd.OutOrStdout(), taken))
	}
	return cmd
}

func runProbe(dir string, given probe.Limits) (probe.Result, error) {
	ctx, stop := untilInterrupted()
	defer stop()
	rules, err := workspace.LoadAgentRules()
	if err != nil {
		return probe.Result{}, err
	}
	saved := rules.Probe
	read := func(ctx context.Context, maxBytes int) (git.Porcelain, error) { return git.Probe(ctx, dir, maxBytes) }
	return probe.Run(ctx, read, probe.Limits{
		TimeoutMs:         cmp.Or(given.TimeoutMs, saved.TimeoutMs),
		MaxGitStdoutBytes: cmp.Or(given.MaxGitStdoutBytes, saved.MaxGitStdoutBytes),
		MaxPathRecords:    cmp.Or(given.MaxPathRecords, saved.MaxPathRecords),
		MaxResultBytes:    cmp.Or(given.MaxResultBytes, saved.MaxResultBytes),
	})
}
