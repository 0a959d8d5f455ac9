package write

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/git"
)

// OperationWriter edits git's record of the operation in progress. It starts no git.
type OperationWriter struct {
	gitDir string
}

// SetMessage gives the commit that a rebase or a cherry-pick has stopped at its message.
func (w *OperationWriter) SetMessage(operation git.Operation, message string) error {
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
func (w *OperationWriter) SetTodo(todo git.Todo) error {
	return errors.Join(
		atomicwriter.WriteFile(w.stateFile("rebase-merge/git-rebase-todo"), []byte(todo.String()), 0o644),
		os.RemoveAll(w.stateFile("rebase-merge/current-fixups")),
		os.RemoveAll(w.stateFile("rebase-merge/message-fixup")),
		os.RemoveAll(w.stateFile("rebase-merge/message-squash")),
	)
}

// todoFiles are those that [OperationWriter.SetTodo] replaces or removes.
var todoFiles = []string{
	"rebase-merge/git-rebase-todo", "rebase-merge/current-fixups", "rebase-merge/message-fixup", "rebase-merge/message-squash",
}

// SaveTodo returns a function that takes back a later [OperationWriter.SetTodo].
func (w *OperationWriter) SaveTodo() (restore func() error, _ error) {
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

func (w *OperationWriter) stateFile(name string) string { return filepath.Join(w.gitDir, name) }
