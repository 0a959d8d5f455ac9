package write

import (
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// NewCommit is a commit that is made of a tree, with no index, no file and no hook.
type NewCommit struct {
	Tree git.Hash
	// Parent is empty for a root commit. Merged is a second one, if any.
	Parent, Merged git.Hash
	// Authored has no name if the user is the author.
	Authored git.Authored
	IsSigned bool
}

// CommitTreeCommand is how [CommitWriter.CommitTree] is shown in a preview.
const CommitTreeCommand = "git commit-tree <each new commit>"

// CommitTree makes a commit, and moves no ref.
func (w *CommitWriter) CommitTree(ctx context.Context, c NewCommit) (git.Hash, error) {
	command := run.Command{
		Name:     "commit-tree",
		Config:   []string{"i18n.commitEncoding=" + c.Authored.Encoding},
		Operands: []string{string(c.Tree)},
		Stdin:    strings.NewReader(c.Authored.Message),
	}
	for _, parent := range []git.Hash{c.Parent, c.Merged} {
		if parent != "" {
			command.Flags = append(command.Flags, "-p"+string(parent))
		}
	}
	if c.IsSigned {
		command.Flags = append(command.Flags, "--gpg-sign")
	}
	if author := c.Authored; author.Name != "" {
		command.Env = []string{"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Email, "GIT_AUTHOR_DATE=" + author.Date}
	}
	out, err := w.git.Run(ctx, command)
	return git.Hash(out.Line()), err
}
