package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/workspace"
)

func previewCommand(dir *folder) *cobra.Command {
	var request plan.Request
	var paths []string
	var asJSON, withPatch bool
	cmd := &cobra.Command{
		Use:   "preview ACTION [TARGET]",
		Short: "Print what an operation would do, and change nothing",
		Long:  fmt.Sprintf("Print what an operation would do, and change nothing.\n\nActions: %v", ops.Actions()),
		Args: cobra.MatchAll(cobra.RangeArgs(1, 2), func(_ *cobra.Command, args []string) error {
			if !slices.Contains(ops.Actions(), plan.Action(args[0])) {
				return ops.ErrUnknownAction.With("action", args[0], "known", ops.Actions())
			}
			return nil
		}),
	}
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
		request.Action, request.Target = plan.Action(args[0]), strings.Join(args[1:], "")
		for _, path := range paths {
			request.Path, request.Paths = git.Path(path), append(request.Paths, git.Path(path))
		}
		// For these, the one thing that a person would type is not a revision.
		if request.Action == plan.Discard && request.Target != "" {
			request.Paths = append(request.Paths, git.Path(request.Target))
		} else if request.Action == plan.BranchCreate && request.Name == "" {
			request.Name, request.Target = request.Target, ""
		}
		preview, err := space.Pipeline.Preview(ctx, plan.FromCommandLine, request)
		if err != nil {
			return err
		}
		if err := printPreview(cmd.OutOrStdout(), preview, asJSON); err != nil || !withPatch {
			return err
		}
		return printPatches(ctx, cmd.OutOrStdout(), space, request, preview)
	})
	flags := cmd.Flags()
	flags.BoolVar(&asJSON, "json", false, "print the preview object")
	flags.BoolVarP(&withPatch, "patch", "p", false, "print each file's diff too")
	cmd.MarkFlagsMutuallyExclusive("json", "patch")
	flags.IntVar(&request.Mainline, "mainline", 0, "the parent `N` of a merge to keep, counted from 1")
	flags.StringVar(&request.Name, "name", "", "the `NAME` of a new branch or tag")
	flags.StringVar(&request.Remote, "remote", "", "the `REMOTE` to push to")
	flags.StringVarP(&request.Message, "message", "m", "", "the message of a commit, a tag or a stash")
	flags.StringArrayVar(&paths, "path", nil, "a file or a worktree's folder, as a `PATH` from the repository's root; repeat for more")
	flags.BoolVar(&request.IncludeUntracked, "include-untracked", false, "stash untracked files too")
	return cmd
}

func printPreview(out io.Writer, preview plan.Preview, asJSON bool) error {
	if asJSON {
		return printJSON(out, preview)
	}
	var text strings.Builder
	text.WriteString(printable(preview.Title.String()) + "\n")
	section(&text, "Commits", moved(slices.Concat(preview.Before, preview.After)), describeRow)
	section(&text, "Conflicts", preview.Conflicts, git.Path.String)
	section(&text, "Uncommitted work overwritten", preview.Overwrites, git.Path.String)
	section(&text, "Uncommitted work set aside", preview.SetAside, git.Path.String)
	section(&text, "Branches, tags and stashes", preview.Options, describeOption)
	section(&text, "Files", preview.Files, func(file git.FileChange) string { return fmt.Sprintf("%-8s %s", file.Kind, file.Path) })
	section(&text, "Notes", preview.Notes, func(note plan.Note) string { return note.Text.String() })
	section(&text, "Commands", preview.Commands, func(command string) string { return command })
	_, err := io.WriteString(out, text.String())
	return err
}

func printPatches(ctx context.Context, out io.Writer, space *workspace.Workspace, request plan.Request, preview plan.Preview) error {
	for _, file := range preview.Files {
		patch, err := space.Pipeline.Patch(ctx, plan.FromCommandLine, request, preview.Fingerprint, file.Change())
		if errors.Is(err, git.ErrOutputTooLarge) {
			patch = fmt.Appendf(nil, "The diff of %s is too large to show.\n", printable(file.Path.String()))
		} else if err != nil {
			return err
		}
		var text strings.Builder
		for line := range strings.Lines(string(patch)) {
			text.WriteString(printable(strings.TrimRight(line, "\r\n")) + "\n")
		}
		if _, err := io.WriteString(out, "\n"+text.String()); err != nil {
			return err
		}
	}
	return nil
}

func section[T any](text *strings.Builder, heading string, items []T, describe func(T) string) {
	if len(items) > 0 {
		fmt.Fprintf(text, "\n%s:\n", heading)
	}
	for _, item := range items {
		fmt.Fprintf(text, "  %s\n", printable(describe(item)))
	}
}

func moved(rows []plan.GraphRow) []plan.GraphRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row plan.GraphRow) bool { return row.Fate == "" })
}

func describeRow(row plan.GraphRow) string {
	if row.Omitted > 0 {
		return fmt.Sprintf("%-9s and %d more", row.Fate, row.Omitted)
	}
	return fmt.Sprintf("%-9s %s", row.Fate, row.Commit.Subject)
}

func describeOption(option plan.Option) string {
	if option.Chosen {
		return option.Name + " comes back"
	}
	return option.Name + " has moved, and stays where it is"
}
