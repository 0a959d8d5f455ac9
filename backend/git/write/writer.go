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

// Record is a command that has ended.
type Record = run.Record

// New returns a writer that passes each command to log once it has ended. The
// commands, and so their hooks, also see env.
func New(repo *git.Repository, log func(Record), env ...string) *Writer {
	return &Writer{repo: repo, git: run.Writer(repo.Root()).Confined().WithEnv(env...).Observed(log)}
}

// Command is a write that can be shown before it is run.
type Command struct{ command run.Command }

func (c Command) String() string { return c.command.String() }

// Describe shows commands as a person would type them.
func Describe(commands ...Command) []string {
	lines := make([]string, len(commands))
	for i, c := range commands {
		lines[i] = c.String()
	}
	return lines
}

// Run runs commands in order, until one fails.
func (w *Writer) Run(ctx context.Context, commands ...Command) error {
	for _, c := range commands {
		if _, err := w.git.Run(ctx, c.command); err != nil {
			return err
		}
	}
	return nil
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
