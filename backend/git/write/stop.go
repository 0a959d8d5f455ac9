package write

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// Resumption is a way to leave a stop.
type Resumption string

// The resumptions, named as git's options are.
const (
	Continue Resumption = "continue"
	Skip     Resumption = "skip"
	Abort    Resumption = "abort"
)

// Resume continues or aborts the operation in progress, or skips its present commit.
func Resume(operation git.Operation, how Resumption) Command {
	command := run.Command{Name: string(operation), Config: pinnedPick, Flags: []string{"--" + string(how)}}
	if operation == git.Merging || operation == git.Reverting {
		command.Config = pinnedMerge // git wrote that message, and its comments are git's to remove
	}
	return Command{command}
}

// CommitPick concludes a cherry-pick with the message from [Writer.SetMessage].
// `cherry-pick --continue` would delete each line of it that starts with #.
func CommitPick() Command {
	return Command{run.Command{Name: "commit", Flags: []string{"--no-edit", "--cleanup=verbatim", "--allow-empty-message"}}}
}

// CommitAs commits what is staged with another commit's message and author. Like
// a rebase, it runs no hook that checks a commit. With amend, it replaces HEAD.
func CommitAs(original git.Hash, amend bool) Command {
	flags := []string{"--no-verify", "--cleanup=verbatim", "--allow-empty-message", "--reuse-message=" + string(original)}
	if amend {
		flags = append(flags, "--amend")
	}
	return Command{run.Command{Name: "commit", Flags: flags}}
}

// SetMessage gives the commit that a rebase or a cherry-pick has stopped at its message.
func (w *Writer) SetMessage(operation git.Operation, message string) error {
	if message != "" {
		message += "\n"
	}
	// `git commit` reads the first, and `git rebase --continue` the second.
	err := atomicwriter.WriteFile(w.stateFile("MERGE_MSG"), []byte(message), 0o644)
	if err != nil || operation != git.Rebasing {
		return err
	}
	return atomicwriter.WriteFile(w.stateFile("rebase-merge/message"), []byte(message), 0o644)
}

// SetTodo replaces what a rebase has still to do. It also ends any series of
// fixups, so that git starts the next from HEAD's message and not from its own draft.
func (w *Writer) SetTodo(todo git.Todo) error {
	return errors.Join(
		atomicwriter.WriteFile(w.stateFile("rebase-merge/git-rebase-todo"), []byte(todo.String()), 0o644),
		os.RemoveAll(w.stateFile("rebase-merge/current-fixups")),
		os.RemoveAll(w.stateFile("rebase-merge/message-fixup")),
		os.RemoveAll(w.stateFile("rebase-merge/message-squash")),
	)
}

// todoFiles are those that [Writer.SetTodo] replaces or removes.
var todoFiles = []string{
	"rebase-merge/git-rebase-todo", "rebase-merge/current-fixups", "rebase-merge/message-fixup", "rebase-merge/message-squash",
}

// SaveTodo returns a function that takes back a later [Writer.SetTodo].
func (w *Writer) SaveTodo() (restore func() error, _ error) {
	saved := map[string][]byte{}
	for _, name := range todoFiles {
		content, err := os.ReadFile(w.stateFile(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		saved[name] = content
	}
	return func() (err error) {
		for name, content := range saved {
			err = errors.Join(err, atomicwriter.WriteFile(w.stateFile(name), content, 0o644))
		}
		return err
	}, nil
}

func (w *Writer) stateFile(name string) string { return filepath.Join(w.repo.GitDir(), name) }
