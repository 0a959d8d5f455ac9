package write

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
)

// NewDraft returns an empty index beside the real one, and the function that
// discards it.
func (w *Writer) NewDraft() (draft *git.IndexDraft, discard func()) {
	file := filepath.Join(w.repo.GitDir(), "index.belay-"+rand.Text())
	return git.NewIndexDraft(w.repo, w.git, file), func() { _ = os.Remove(file) }
}

// ReplaceIndex makes draft the worktree's index, under git's own lock. A draft
// that was never written leaves the worktree with no index, as after `git init`.
func (w *Writer) ReplaceIndex(ctx context.Context, draft *git.IndexDraft) error {
	index := w.repo.IndexFile()
	return outwaitLock(ctx, func() error {
		lock, err := os.OpenFile(index+".lock", os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return git.ErrLocked.With().Detailed(err.Error())
		} else if err != nil {
			return err
		}
		defer os.Remove(lock.Name())
		defer lock.Close()
		if err := os.Rename(draft.File(), index); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return os.RemoveAll(index)
	})
}

// SetIndexEntries changes some paths of the worktree's index.
func (w *Writer) SetIndexEntries(ctx context.Context, edits git.Index) error {
	return w.Stage(ctx, git.Selection{Entries: edits})
}

// Stage applies a selection to the worktree's index.
func (w *Writer) Stage(ctx context.Context, selection git.Selection) error {
	index := git.NewIndexDraft(w.repo, w.git, w.repo.IndexFile())
	return outwaitLock(ctx, func() error {
		if err := index.Stage(ctx, selection); err != nil {
			return err
		}
		// New entries have no file times, so every status would read their files.
		// A failure here costs only that.
		_ = index.Refresh(ctx)
		return nil
	})
}
