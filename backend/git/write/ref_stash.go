package write

import (
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// NewStash is the trees of a stash in git's own form.
type NewStash struct {
	Parent git.Hash
	Staged git.Hash
	Work   git.Hash
	// Untracked is empty if there are no untracked files.
	Untracked git.Hash
	Message   string
}

func (s NewStash) store(id git.Hash) run.Command {
	return run.Command{
		Name:     "stash store",
		Flags:    []string{"--message=" + s.Message},
		Operands: []string{string(id)},
	}
}

func (s NewStash) String() string { return s.store("<the stash>").String() }

// AddStash puts a stash on top of the list. It is built from trees because
// `git stash push` takes in every staged file, whichever are chosen.
func (w *RefWriter) AddStash(ctx context.Context, s NewStash) error {
	staged, err := w.commitTree(ctx, s.Staged, "index: "+s.Message, s.Parent)
	if err != nil {
		return err
	}
	parents := []git.Hash{s.Parent, staged}
	if s.Untracked != "" {
		untracked, err := w.commitTree(ctx, s.Untracked, "untracked files: "+s.Message)
		if err != nil {
			return err
		}
		parents = append(parents, untracked)
	}
	id, err := w.commitTree(ctx, s.Work, s.Message, parents...)
	if err != nil {
		return err
	}
	_, err = w.git.Run(ctx, s.store(id))
	return err
}

func (w *RefWriter) commitTree(ctx context.Context, tree git.Hash, message string, parents ...git.Hash) (git.Hash, error) {
	command := run.Command{
		Name:     "commit-tree",
		Operands: []string{string(tree)},
		Stdin:    strings.NewReader(message + "\n"),
	}
	for _, parent := range parents {
		command.Flags = append(command.Flags, "-p"+string(parent))
	}
	out, err := w.git.Run(ctx, command)
	return git.Hash(out.Line()), err
}
