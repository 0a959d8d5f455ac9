// Package write holds the git commands that change a repository. Only the
// pipeline makes a [Writer], and only after it has saved a recovery point.
package write

import (
	"context"
	"errors"
	"time"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// Writer changes one worktree and its repository.
type Writer struct {
	repo *git.Repository
	git  run.Runner
}

// New returns a writer whose commands, and so whose hooks, also see env.
func New(repo *git.Repository, env ...string) *Writer {
	return &Writer{repo: repo, git: run.Writer(repo.Root()).Confined().WithEnv(env...)}
}

// Command is a write that can be shown before it is run.
type Command struct{ command run.Command }

func (c Command) String() string { return c.command.String() }

// Run runs the command.
func (w *Writer) Run(ctx context.Context, c Command) error {
	_, err := w.git.Run(ctx, c.command)
	return err
}

// ResetMode says what a reset changes besides the branch.
type ResetMode string

// The modes of a reset.
const (
	Soft  ResetMode = "soft"
	Mixed ResetMode = "mixed"
	Hard  ResetMode = "hard"
)

// Reset moves the current branch to a commit.
func Reset(mode ResetMode, to git.Hash) Command {
	return Command{run.Command{Name: "reset", Flags: []string{"--" + string(mode)}, Operands: []string{string(to)}}}
}

// outwaitLock repeats step while another git holds a lock that it needs. An
// editor's background `git status` holds the index's for a moment.
func outwaitLock(ctx context.Context, step func() error) error {
	const pause, attempts = 50 * time.Millisecond, 40
	for attempt := 1; ; attempt++ {
		err := step()
		if !errors.Is(err, git.ErrLocked) || attempt == attempts {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}
