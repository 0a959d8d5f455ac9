package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/workspace"
)

func previewCommand(dir *folder) *cobra.Command {
	var request plan.Request
	var paths []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "preview ACTION [TARGET]",
		Short: "Print what an operation would do, and change nothing",
		Long:  fmt.Sprintf("Print what an operation would do, and change nothing.\n\nActions: %v", ops.Actions()),
		Args:  cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Action, request.Target = plan.Action(args[0]), strings.Join(args[1:], "")
			if !slices.Contains(ops.Actions(), request.Action) {
				return ops.ErrUnknownAction.With("action", request.Action, "known", ops.Actions())
			}
			for _, path := range paths {
				request.Paths = append(request.Paths, git.Path(path))
			}
			return dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace) error {
				preview, err := space.Pipeline.Preview(ctx, request)
				switch {
				case err != nil:
					return err
				case asJSON:
					return printJSON(cmd.OutOrStdout(), preview)
				}
				return printPreview(cmd.OutOrStdout(), preview)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the preview object")
	cmd.Flags().StringVarP(&request.Message, "message", "m", "", "the message of a commit")
	cmd.Flags().StringArrayVar(&paths, "path", nil, "a `FILE` to take, from the repository's root; repeat for more")
	return cmd
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printPreview(out io.Writer, preview plan.Preview) error {
	var text strings.Builder
	text.WriteString(printable(preview.Title.String()) + "\n")
	section(&text, "Commits dropped", moved(preview.Before), describeRow)
	section(&text, "Commits added", moved(preview.After), describeRow)
	section(&text, "Conflicts", preview.Conflicts, git.Path.String)
	section(&text, "Uncommitted work overwritten", preview.Overwrites, git.Path.String)
	section(&text, "Files", preview.Files, func(file git.FileChange) string { return fmt.Sprintf("%-8s %s", file.Kind, file.Path) })
	section(&text, "Notes", preview.Notes, func(note plan.Note) string { return note.Text.String() })
	section(&text, "Commands", preview.Commands, func(command string) string { return command })
	_, err := io.WriteString(out, text.String())
	return err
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
		return fmt.Sprintf("and %d more", row.Omitted)
	}
	return row.Commit.Subject
}

// printable keeps a repository's text from moving the cursor or forging a line.
func printable(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return unicode.ReplacementChar
		}
		return char
	}, text)
}
