package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/agent/feedback"
	"belay/backend/git"
	"belay/backend/review"
	"belay/backend/workspace"
)

// reviewed is a review as the command line prints it. Agents read it too, so it has no drafts.
type reviewed struct {
	Name    string            `json:"name"`
	Base    git.Hash          `json:"base"`
	Against string            `json:"against"`
	Files   []reviewedFile    `json:"files"`
	Threads []feedback.Thread `json:"threads"`
}

type reviewedFile struct {
	git.FileChange
	Viewed bool `json:"viewed"`
}

func reviewCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [BRANCH]",
		Short: "List the work of this worktree, a branch or a range, with its comments",
		Args:  cobra.MaximumNArgs(1),
	}
	var request review.Request
	asJSON := cmd.Flags().Bool("json", false, "print one object")
	cmd.PersistentFlags().StringVar(&request.Base, "base", "", "start where the work parts from `REV`, and not from the main branch")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
		request.Target = strings.Join(args, "")
		read, err := space.Reviews.Read(ctx, request)
		if err != nil {
			return err
		}
		shown := reviewed{Name: read.Name, Base: read.Base, Against: read.Against, Files: []reviewedFile{}, Threads: review.Published(read.Threads)}
		space.Quote(ctx, read.Worktree, shown.Threads)
		for _, file := range read.Files {
			if !file.Unchanged {
				shown.Files = append(shown.Files, reviewedFile{FileChange: file.FileChange, Viewed: file.Viewed})
			}
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), shown)
		}
		return printLines(cmd.OutOrStdout(), shown.String())
	})
	cmd.AddCommand(
		commentCommand(dir, &request),
		replyCommand(dir),
		resolveCommand(dir),
		viewedCommand(dir, &request),
		inboxCommand(dir),
		requestCommand(dir),
	)
	return cmd
}

func (r reviewed) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s against %s\n", r.Name, r.Against)
	section(&text, "Files", r.Files, func(file reviewedFile) string {
		line := fmt.Sprintf("%-8s %s +%d -%d", file.Kind, file.Path, file.Added, file.Removed)
		if file.Viewed {
			return line + " (viewed)"
		}
		return line
	})
	for _, thread := range r.Threads {
		if !thread.Resolved {
			text.WriteString("\n" + thread.String())
		}
	}
	return text.String()
}

// printLines keeps what people and agents have written from controlling the terminal.
func printLines(out io.Writer, text string) error {
	var safe strings.Builder
	for line := range strings.Lines(text) {
		safe.WriteString(printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	_, err := io.WriteString(out, safe.String())
	return err
}

func viewedCommand(dir *folder, request *review.Request) *cobra.Command {
	return &cobra.Command{
		Use:   "viewed PATH…",
		Short: "Mark files as viewed, as they are now",
		Args:  cobra.MinimumNArgs(1),
		RunE: dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, args []string) error {
			paths, err := dir.inWorktree(space, args)
			if err != nil {
				return err
			}
			return space.Reviews.MarkPaths(ctx, *request, paths)
		}),
	}
}
