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
	*CommitWriter
	*FileWriter
	*IndexWriter
	*ObjectWriter
	*OperationWriter
	*RefWriter
	*RemoteWriter

	git run.Runner
}

// Record is a command that has ended.
type Record = run.Record

// New returns a writer that passes each command to log once it has ended. The
// commands, and so their hooks, also see env.
func New(repo *git.Repository, log func(Record), env ...string) *Writer {
	runner := run.Writer(repo.Root()).Confined().WithEnv(env...).Observed(log)
	index := &IndexWriter{git: runner, layout: repo.Layout}
	refs := &RefWriter{git: runner, format: repo.ObjectFormat()}
	files := &FileWriter{git: runner, root: repo.Root(), index: index}
	commits := &CommitWriter{
		git:     runner,
		gitDir:  repo.GitDir(),
		index:   index,
		entries: repo.IndexReader,
		objects: repo.ObjectReader,
		refs:    repo.RefReader,
	}
	remotes := &RemoteWriter{
		git:     runner,
		layout:  repo.Layout,
		refs:    refs,
		objects: repo.ObjectReader,
		remotes: repo.RemoteReader,
	}
	return &Writer{
		CommitWriter:    commits,
		FileWriter:      files,
		IndexWriter:     index,
		ObjectWriter:    &ObjectWriter{layout: repo.Layout, objects: repo.ObjectReader},
		OperationWriter: &OperationWriter{gitDir: repo.GitDir()},
		RefWriter:       refs,
		RemoteWriter:    remotes,
		git:             runner,
	}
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
	const (
		pause    = 50 * time.Millisecond
		attempts = 40
	)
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
