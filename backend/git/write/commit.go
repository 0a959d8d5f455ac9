package write

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// CommitWriter makes commits of the user's changes, with their hooks.
type CommitWriter struct {
	git     run.Runner
	gitDir  string
	index   *IndexWriter
	entries *git.IndexReader
	objects *git.ObjectReader
	refs    *git.RefReader
}

// ErrCommitRejected means that git, and usually a hook, refused the commit.
const ErrCommitRejected fault.Code = "commit_rejected"

// Commit records a selection of the changes.
type Commit struct {
	Selection git.Selection
	// Paths are those that were chosen. Their entries in the real index follow
	// the commit, except for those of StillStaged.
	Paths []git.Path
	// StillStaged is what the index is to hold afterwards for the files that are
	// committed in part, and that have other changes staged.
	StillStaged git.Index
	// Displaced are the files whose staged changes give way to the committed lines.
	Displaced []git.Path
	// NewBlobs are those named above that the repository does not have yet.
	NewBlobs []git.Hash
	Message  string
	// Amend replaces the last commit.
	Amend bool
	// KeptEncoding, if set, makes an amend keep the last commit's message, which is
	// in this encoding.
	KeptEncoding string
}

func (c Commit) command() run.Command {
	command := run.Command{
		Name: "commit",
		// The message is UTF-8 whatever the config says, and a line that starts
		// with # is the user's text, not a comment.
		Config: []string{"i18n.commitEncoding=UTF-8"},
		Flags:  []string{"--cleanup=whitespace", "--file=-"},
		Stdin:  strings.NewReader(c.Message),
	}
	if c.KeptEncoding != "" {
		// Git would convert the message to any other encoding.
		command.Config = []string{"i18n.commitEncoding=" + c.KeptEncoding}
		command.Flags = []string{"--cleanup=verbatim", "--no-edit", "--allow-empty-message"}
		command.Stdin = nil
	}
	if c.Amend {
		command.Flags = append(command.Flags, "--amend", "--allow-empty")
	}
	return command
}

func (c Commit) String() string { return c.command().String() }

// Commit commits from a copy of the index, so that what is staged for other
// files stays staged, and a failure leaves the real index untouched.
func (w *CommitWriter) Commit(ctx context.Context, c Commit) error {
	parent, err := w.headTree(ctx)
	if err != nil {
		return err
	}
	draft, discard := w.index.NewDraft()
	defer discard()
	if err := draft.CopyIndex(); err != nil {
		return err
	}
	if err := draft.Stage(ctx, c.selectionOn(parent)); err != nil {
		return err
	}
	out, commitErr := w.git.WithIndex(draft.File()).Run(ctx, c.command())
	if errors.Is(commitErr, git.ErrFailed) {
		return ErrCommitRejected.With().Detailed(string(out.Stdout) + out.Stderr)
	}
	// A commit that is cancelled during its post-commit hook exists all the same.
	followErr := w.followCommit(context.WithoutCancel(ctx), parent, c)
	return errors.Join(commitErr, followErr)
}

// selectionOn leaves each file that was not chosen as parent has it. In a series, a
// hook may have made that differ from what was predicted.
func (c Commit) selectionOn(parent git.Tree) git.Selection {
	entries := maps.Clone(c.Selection.Entries)
	isChosen := git.NewPathSet(c.Paths)
	for path := range entries {
		if !isChosen[path] {
			entries.Set(path, parent[path])
		}
	}
	return git.Selection{Entries: entries, Files: c.Selection.Files}
}

// followCommit brings the real index up to a new commit, if one was made.
func (w *CommitWriter) followCommit(ctx context.Context, parent git.Tree, c Commit) error {
	committed, err := w.headTree(ctx)
	if err != nil {
		return err
	}
	changed := parent.Index().Differences(committed.Index())
	if len(changed) == 0 {
		return nil
	}
	index, err := w.entries.Index(ctx)
	if err != nil {
		return err
	}
	// A hook may have added files. Those follow too, unless the user had staged
	// something else for them.
	changed = slices.DeleteFunc(changed, func(path git.Path) bool { return index.Staged(path) != parent[path] })
	edits := git.Index{}
	for _, path := range append(changed, c.Paths...) {
		edits.Set(path, committed[path])
	}
	maps.Copy(edits, c.StillStaged)
	return w.index.SetIndexEntries(ctx, edits)
}

func (w *CommitWriter) headTree(ctx context.Context) (git.Tree, error) {
	head, err := w.refs.Head(ctx)
	if err != nil {
		return nil, err
	}
	return w.objects.Tree(ctx, head.Commit)
}

// CheckMessage runs the commit-msg hook on a message that git will take without
// asking the hook itself. It returns the message as the hook left it.
func (w *CommitWriter) CheckMessage(ctx context.Context, message string) (string, error) {
	file := filepath.Join(w.gitDir, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message+"\n"), 0o644); err != nil {
		return "", err
	}
	out, err := w.git.Run(ctx, run.Command{
		Name:     "hook run",
		Flags:    []string{"--ignore-missing"},
		Operands: []string{"commit-msg"},
		Text:     []string{"--", file},
	})
	if errors.Is(err, git.ErrFailed) {
		return "", ErrCommitRejected.With().Detailed(out.Stderr)
	}
	if err != nil {
		return "", err
	}
	checked, err := os.ReadFile(file)
	return string(checked), err
}
