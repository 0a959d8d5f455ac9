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
	cmd := &cobra.Command{
		Use:   "preview (ACTION [TARGET] | --steps JSON)",
		Short: "Print what an operation would do, and change nothing",
		Long:  "Print what an operation would do, and change nothing.\n\nActions:" + actionsHelp(),
		Args:  checkPreviewWords,
	}
	asJSON := cmd.Flags().Bool("json", false, "print the preview object")
	withPatch := cmd.Flags().BoolP("patch", "p", false, "print each file's diff too")
	cmd.MarkFlagsMutuallyExclusive("json", "patch")
	flags := addArgumentFlags(cmd.Flags())
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, words []string) error {
		request, err := flags.request(words)
		if err != nil {
			return err
		}
		preview, err := space.Pipeline.Preview(ctx, plan.FromCommandLine, request)
		if err != nil {
			return err
		}
		if err := printPreview(cmd.OutOrStdout(), preview, *asJSON); err != nil || !*withPatch {
			return err
		}
		return printPatches(ctx, cmd.OutOrStdout(), space, request, preview)
	})
	return cmd
}

func checkPreviewWords(cmd *cobra.Command, words []string) error {
	if len(words) == 0 && cmd.Flags().Changed("steps") {
		return nil
	}
	if err := cobra.RangeArgs(1, 2)(cmd, words); err != nil {
		return err
	}
	if !slices.Contains(plan.Actions(), plan.Action(words[0])) {
		return ops.ErrUnknownAction.With("action", words[0], "known", plan.Actions())
	}
	return nil
}

func printPreview(out io.Writer, preview plan.Preview, asJSON bool) error {
	if asJSON {
		return printJSON(out, preview)
	}
	var text strings.Builder
	text.WriteString(printable(preview.Title.String()) + "\n")
	section(&text, "Steps", numbered(preview.Steps), func(step string) string { return step })
	section(&text, "Commits", moved(slices.Concat(preview.Before, preview.After)), describeRow)
	section(&text, "Refs", preview.Refs, describeRefUpdate)
	section(&text, "On servers", preview.RemoteEffects, describeRemoteEffect)
	section(&text, "Conflicts", preview.Conflicts, git.Path.String)
	section(&text, "Uncommitted work overwritten", preview.Overwrites, git.Path.String)
	section(&text, "Uncommitted work set aside", preview.SetAside, git.Path.String)
	section(&text, "Branches, tags, stashes and ignored files", preview.Options, describeOption)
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
		if err := printLines(out, "\n"+string(patch)); err != nil {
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

func numbered(steps []plan.Preview) (lines []string) {
	for i, step := range steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step.Title))
	}
	return lines
}

func describeRefUpdate(update plan.RefUpdate) string {
	return fmt.Sprintf("%s  %s → %s", update.Name, describeValue(update.From), describeValue(update.To))
}

func describeRemoteEffect(effect plan.RemoteEffect) string {
	return fmt.Sprintf("%s %s  %s → %s", effect.Remote, effect.Name, describeValue(effect.From), describeValue(effect.To))
}

func describeValue(value plan.RefValue) string {
	switch {
	case value == "":
		return "(none)"
	case value.IsUnknown():
		return "(new)"
	}
	return git.Hash(value).Short()
}

func describeOption(option plan.Option) string {
	if option.Kind == "file" && !option.Chosen {
		return option.Name + " has changed, and stays as it is unless you name it"
	} else if option.Kind == "file" {
		return option.Name + " is overwritten"
	}
	if option.Chosen {
		return option.Name + " comes back"
	}
	return option.Name + " has moved, and stays where it is"
}
