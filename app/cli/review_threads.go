package cli

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/agent/feedback"
	"belay/backend/fault"
	"belay/backend/review"
	"belay/backend/review/record"
	"belay/backend/workspace"
)

func requireMessage(cmd *cobra.Command) *string {
	text := cmd.Flags().StringP("message", "m", "", "the `TEXT` of the comment")
	_ = cmd.MarkFlagRequired("message") // it has just been added
	return text
}

func commentCommand(dir *folder, request *review.Request) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "comment [PATH[:LINE[-LINE]]] -m TEXT",
		Short: "Start a thread on lines, a file or the whole, send it, and print its id",
		Args:  cobra.MaximumNArgs(1),
	}
	text := requireMessage(cmd)
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) (err error) {
		var spot review.Spot
		if len(args) > 0 {
			if spot, err = dir.spotAt(space, args[0]); err != nil {
				return err
			}
		}
		id, err := space.Reviews.Begin(ctx, *request, spot, *text, record.Sent)
		if err != nil {
			return err
		}
		return printLines(cmd.OutOrStdout(), id)
	})
	return cmd
}

// typedSpot takes a column too, as compilers print one.
var typedSpot = regexp.MustCompile(`(?s)^(.+?)(?::(\d{1,9})(?:-(\d{1,9})|:\d+)?)?$`)

func (f *folder) spotAt(space *workspace.Workspace, typed string) (spot review.Spot, _ error) {
	match := typedSpot.FindStringSubmatch(typed)
	if match == nil {
		return spot, review.ErrNoSuchFile.With("path", typed)
	}
	paths, err := f.inWorktree(space, match[1:2])
	if err != nil {
		return spot, err
	}
	first, _ := strconv.Atoi(match[2]) // each is digits, or absent
	last, _ := strconv.Atoi(cmp.Or(match[3], match[2]))
	spot = review.Spot{Path: paths[0], Line: min(first, last), EndLine: max(first, last)}
	if match[2] != "" && spot.Line == 0 {
		return spot, ErrLineZero
	}
	return spot, nil
}

// ErrLineZero refuses a line that no file has.
const ErrLineZero fault.Code = "line_zero"

func replyCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reply ID -m TEXT",
		Short: "Add a comment to a thread",
		Args:  cobra.ExactArgs(1),
	}
	text := requireMessage(cmd)
	agent := cmd.Flags().String("agent", "", "answer as the agent of this `NAME`, and not as the person")
	isFixed := cmd.Flags().Bool("fixed", false, "answer as an agent, which has made the change")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
		if *agent == "" && !*isFixed {
			return space.Reviews.Reply(ctx, args[0], *text, record.Sent)
		}
		return space.Reviews.Answer(ctx, *agent, feedback.Answer{ThreadID: args[0], Text: *text, Fixed: *isFixed})
	})
	return cmd
}

func resolveCommand(dir *folder) *cobra.Command {
	return &cobra.Command{
		Use:   "resolve ID",
		Short: "Close a thread. That is for the person to do, and not for an agent",
		Args:  cobra.ExactArgs(1),
		RunE: dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
			return space.Reviews.Resolve(ctx, args[0], true)
		}),
	}
}

func inboxCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inbox",
		Short: "For an agent: print the comments that it has not had, and count them as delivered",
		Args:  cobra.NoArgs,
	}
	wait := cmd.Flags().Uint("wait", 0, "wait up to so many `SECONDS` for one")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
		if *wait > 0 {
			waiting, cancel := context.WithTimeout(ctx, time.Duration(min(*wait, math.MaxInt32))*time.Second)
			defer cancel()
			space.Reviews.AwaitNews(waiting)
		}
		give := func(prompt string) error { return printLines(cmd.OutOrStdout(), prompt) }
		_, err := space.Deliver(ctx, workspace.Handover{Room: math.MaxInt, Patience: time.Minute, Give: give})
		return err
	})
	return cmd
}

func requestCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "request [-m TEXT]",
		Short: "For an agent: tell the person that the work is ready",
		Args:  cobra.NoArgs,
	}
	summary := cmd.Flags().StringP("message", "m", "", "the `TEXT` of a summary")
	agent := cmd.Flags().String("agent", "", "the agent's `NAME`")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
		return space.Reviews.Ask(ctx, *agent, *summary)
	})
	return cmd
}
