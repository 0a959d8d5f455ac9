package write

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// FileWriter changes the worktree's files, and never its index.
type FileWriter struct {
	git   run.Runner
	root  string
	index *IndexWriter
}

var checkOut = run.Command{Name: "checkout-index", Flags: []string{"--force", "--all"}}

// PutFilesCommand is how [FileWriter.PutFiles] is shown in a preview.
var PutFilesCommand = "GIT_INDEX_FILE=<the files> " + checkOut.String()

// PutFiles writes each file as a checkout would, or for a zero object removes it.
// It destroys whatever is in the way, and leaves the index and submodules alone.
func (w *FileWriter) PutFiles(ctx context.Context, files git.Tree) error {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return err
	}
	defer root.Close()

	entries := git.Index{}
	for path, object := range files {
		switch {
		case object.IsFile():
			entries.Set(path, object)
		case object.ID == "":
			if err := removeFile(root, path); err != nil {
				return err
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	draft, discard := w.index.NewDraft()
	defer discard()
	if err := draft.SetEntries(ctx, entries); err != nil {
		return err
	}
	_, err = w.git.WithIndex(draft.File()).Run(ctx, checkOut)
	return err
}

// ReplaceFile gives a regular file new content, all at once, and keeps its
// permissions.
func (w *FileWriter) ReplaceFile(path git.Path, content []byte) error {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return err
	}
	defer root.Close()

	name := filepath.FromSlash(string(path))
	perm := fs.FileMode(0o644)
	if info, err := root.Lstat(name); err == nil && info.Mode().IsRegular() {
		perm = info.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(name), ".belay-"+rand.Text())
	defer func() { _ = alter.RemoveIn(root, temporary) }()
	if err := root.WriteFile(temporary, content, perm); err != nil {
		return err
	}
	if err := root.Chmod(temporary, perm); err != nil { // the umask may have narrowed it
		return err
	}
	return alter.ReplaceIn(root, temporary, name)
}

// removeFile also removes the folders that this leaves empty, as git does. It
// never looks through a link.
func removeFile(root *os.Root, path git.Path) error {
	folders := slices.Collect(path.Ancestors())
	for _, step := range append(folders, path) {
		info, err := root.Lstat(filepath.FromSlash(string(step)))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		shouldBeFolder := step != path
		if info.IsDir() != shouldBeFolder {
			return nil // something else has taken its place
		}
	}
	if err := alter.RemoveIn(root, filepath.FromSlash(string(path))); err != nil {
		return err
	}
	for _, folder := range slices.Backward(folders) {
		if err := root.Remove(filepath.FromSlash(string(folder))); err != nil {
			break // it is not empty
		}
	}
	return nil
}
