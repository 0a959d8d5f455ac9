package write

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/sharing/alter"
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
	err := w.writeState("MERGE_MSG", message)
	if err != nil || operation != git.Rebasing {
		return err
	}
	return w.writeState("rebase-merge/message", message)
}

const todoFile = "rebase-merge/git-rebase-todo"

// fixupFiles are where git keeps a series of fixups, and its draft of their message.
var fixupFiles = []string{"rebase-merge/current-fixups", "rebase-merge/message-fixup", "rebase-merge/message-squash"}

// SetTodo replaces what a rebase has still to do. It also ends any series of
// fixups, so that git starts the next from HEAD's message and not from its own draft.
func (w *OperationWriter) SetTodo(todo git.Todo) error {
	if err := w.writeState(todoFile, todo.String()); err != nil {
		return err
	}
	for _, name := range fixupFiles {
		if err := alter.Remove(w.stateFile(name)); err != nil {
			return err
		}
	}
	return nil
}

// SaveTodo returns a function that takes back a later [OperationWriter.SetTodo].
func (w *OperationWriter) SaveTodo() (restore func() error, _ error) {
	saved := map[string]string{}
	for _, name := range append([]string{todoFile}, fixupFiles...) {
		content, err := os.ReadFile(w.stateFile(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		saved[name] = string(content)
	}
	restore = func() error {
		var failures []error
		for name, content := range saved {
			if err := w.writeState(name, content); err != nil {
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	}
	return restore, nil
}

func (w *OperationWriter) stateFile(name string) string { return filepath.Join(w.gitDir, name) }

func (w *OperationWriter) writeState(name, content string) error {
	return alter.WriteFile(w.stateFile(name), []byte(content), 0o644)
}
