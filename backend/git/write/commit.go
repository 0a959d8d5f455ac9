package write

import (
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// ErrCommitRejected means that git, and usually a hook, refused the commit.
const ErrCommitRejected fault.Code = "commit_rejected"

// Commit records a selection of the changes.
type Commit struct {
	Selection git.Selection
	// Paths are those that were chosen. Their entries in the real index follow
	// the commit.
	Paths []git.Path
	// NewBlobs are those of the selection that the repository does not have yet.
	NewBlobs []git.Hash
	Message  string
	// Amend replaces the last commit.
	Amend bool
}

func (c Commit) command() run.Command {
	flags := []string{"--cleanup=whitespace", "--file=-"}
	if c.Amend {
		flags = append(flags, "--amend", "--allow-empty")
	}
	return run.Command{
		Name: "commit",
		// The message is UTF-8 whatever the config says, and a line that starts
		// with # is the user's text, not a comment.
		Config: []string{"i18n.commitEncoding=UTF-8"},
		Flags:  flags,
		Stdin:  strings.NewReader(c.Message),
	}
}

func (c Commit) String() string { return c.command().String() }

// Commit commits from a copy of the index, so that what is staged for other
// files stays staged, and a failure leaves the real index untouched.
func (w *Writer) Commit(ctx context.Context, c Commit) error {
	parent, err := w.headTree(ctx)
	if err != nil {
		return err
	}
	draft, discard := w.NewDraft()
	defer discard()
	if err := draft.CopyIndex(); err != nil {
		return err
	}
	if err := draft.Stage(ctx, c.Selection); err != nil {
		return err
	}
	out, commitErr := w.git.WithEnv("GIT_INDEX_FILE="+draft.File()).Run(ctx, c.command())
	if errors.Is(commitErr, git.ErrFailed) {
		return ErrCommitRejected.With().Detailed(string(out.Stdout) + out.Stderr)
	}
	// A commit that is cancelled during its post-commit hook exists all the same.
	return errors.Join(commitErr, w.followCommit(context.WithoutCancel(ctx), parent, c.Paths))
}

// followCommit brings the real index up to a new commit, if one was made.
func (w *Writer) followCommit(ctx context.Context, parent git.Tree, chosen []git.Path) error {
	committed, err := w.headTree(ctx)
	if err != nil {
		return err
	}
	changed := parent.Index().Differences(committed.Index())
	if len(changed) == 0 {
		return nil
	}
	index, err := w.repo.Index(ctx)
	if err != nil {
		return err
	}
	// A hook may have added files. Those follow too, unless the user had staged
	// something else for them.
	changed = slices.DeleteFunc(changed, func(path git.Path) bool { return index.Staged(path) != parent[path] })
	edits := git.Index{}
	for _, path := range append(changed, chosen...) {
		edits.Set(path, committed[path])
	}
	return w.SetIndexEntries(ctx, edits)
}

func (w *Writer) headTree(ctx context.Context) (git.Tree, error) {
	head, err := w.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	return w.repo.Tree(ctx, head.Commit)
}
