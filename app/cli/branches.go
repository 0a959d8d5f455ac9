package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/view/branches"
	"belay/backend/workspace"
)

func branchesCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "branches",
		Short: "List the local branches, with how each stands",
		Args:  cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print a list of objects")
	cmd.RunE = dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
		list, err := new(branches.Surveyor).List(ctx, space.Repo)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), list)
		}
		var text strings.Builder
		for _, each := range list {
			fmt.Fprintln(&text, printable(describeBranch(each)))
		}
		_, err = io.WriteString(cmd.OutOrStdout(), text.String())
		return err
	})
	return cmd
}

func describeBranch(b branches.Listed) string {
	var facts []string
	if b.Merged {
		facts = append(facts, "merged")
	}
	if b.Gone {
		facts = append(facts, b.Upstream.String()+" is gone")
	}
	if b.Ahead+b.Behind > 0 {
		facts = append(facts, fmt.Sprintf("%d ahead of %s and %d behind", b.Ahead, b.Upstream, b.Behind))
	}
	if b.Parent != "" {
		facts = append(facts, "on "+b.Parent.String())
	}
	if b.Worktree != "" {
		facts = append(facts, "in "+b.Worktree.String())
	}
	if len(facts) == 0 {
		return b.Name.String()
	}
	return b.Name.String() + " (" + strings.Join(facts, "; ") + ")"
}
