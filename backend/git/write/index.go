package write

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// IndexWriter changes the worktree's index, and makes drafts of it.
type IndexWriter struct {
	git    run.Runner
	layout git.Layout
}

// NewDraft returns an empty index beside the real one, and the function that
// discards it.
func (w *IndexWriter) NewDraft() (draft *git.IndexDraft, discard func()) {
	file := filepath.Join(w.layout.GitDir(), "index.belay-"+rand.Text())
	discard = func() { _ = alter.Remove(file) }
	return git.NewIndexDraft(w.layout, w.git, file), discard
}

// ReplaceIndex makes draft the worktree's index, under git's own lock. A draft
// that was never written leaves the worktree with no index, as after `git init`.
func (w *IndexWriter) ReplaceIndex(ctx context.Context, draft *git.IndexDraft) error {
	index := w.layout.IndexFile()
	return outwaitLock(ctx, func() error {
		lock, err := os.OpenFile(index+".lock", os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return git.ErrLocked.With().Detailed(err.Error())
		}
		if err != nil {
			return err
		}
		_ = lock.Close() // git goes by whether it exists

		err = alter.Rename(draft.File(), index)
		if errors.Is(err, fs.ErrNotExist) {
			err = alter.Remove(index)
		}
		return errors.Join(err, alter.Remove(lock.Name()))
	})
}

// SetIndexEntries changes some paths of the worktree's index.
func (w *IndexWriter) SetIndexEntries(ctx context.Context, edits git.Index) error {
	return w.Stage(ctx, git.Selection{Entries: edits})
}

// Stage applies a selection to the worktree's index.
func (w *IndexWriter) Stage(ctx context.Context, selection git.Selection) error {
	index := git.NewIndexDraft(w.layout, w.git, w.layout.IndexFile())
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
