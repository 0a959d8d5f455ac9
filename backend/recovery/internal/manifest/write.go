package manifest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/internal/storage"
)

// WriteAll writes every saved path of a manifest under dir, which it makes if need be.
func WriteAll(ctx context.Context, st *storage.Storage, dir string, files Manifest) error {
	if len(files) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	saved := maps.Clone(files)
	maps.DeleteFunc(saved, func(_ git.Path, file File) bool { return file.Kind == disk.Opaque })
	changes, err := Plan(st, dir, saved, saved.Paths())
	if err != nil {
		return err
	}
	return Apply(ctx, st, dir, changes)
}

// Apply makes the changes that [Plan] returned for dir.
func Apply(ctx context.Context, st *storage.Storage, dir string, changes []Change) error {
	// A root cannot be left through a link, whatever a manifest says.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	// This order empties a folder before it is removed, however its name is spelled.
	deepestFirst := slices.SortedFunc(slices.Values(changes), func(a, b Change) int { return cmp.Compare(b.depth(), a.depth()) })
	for _, change := range deepestFirst {
		if err := makeRoom(root, change); err != nil {
			return err
		}
	}

	var files []Change
	var blobs []git.Hash
	for _, change := range changes {
		switch change.To.Kind {
		case disk.File:
			files = append(files, change)
			blobs = append(blobs, git.Hash(change.To.Content))
		case disk.Link:
			err = writeLink(root, change)
		case disk.Folder:
			err = writeFolder(root, change)
		case disk.Opaque:
		}
		if err != nil {
			return err
		}
	}
	return st.Vault.Read(ctx, blobs, func(i int, content io.Reader) error { return writeFile(root, files[i], content) })
}

// makeRoom removes what a rename cannot replace.
func makeRoom(root *os.Root, change Change) error {
	wasFolder := change.From.Kind == disk.Folder
	isFolder := change.To.Kind == disk.Folder
	isRemoved := !change.To.Exists()
	switch {
	case wasFolder && isRemoved:
		_ = root.Remove(change.name()) // it stays if newer work is inside
	case wasFolder && !isFolder:
		return alter.RemoveIn(root, change.name())
	case change.seen.Kind.HasContent() && (isRemoved || isFolder):
		if err := CheckUnchanged(root.Name(), change); err != nil {
			return err
		}
		return alter.RemoveIn(root, change.name())
	}
	return nil
}

func writeFolder(root *os.Root, change Change) error {
	if err := root.MkdirAll(change.name(), 0o700); err != nil {
		return err
	}
	return root.Chmod(change.name(), change.To.Perm)
}

func writeLink(root *os.Root, change Change) error {
	return replace(root, change, func(name string) error { return root.Symlink(change.To.Content, name) })
}

func writeFile(root *os.Root, change Change, content io.Reader) error {
	return replace(root, change, func(name string) error { return CreateFile(root, name, content, change.To.Perm) })
}

// replace creates the new version under another name, so that the path never
// holds half of it.
func replace(root *os.Root, change Change, create func(name string) error) error {
	// The folder may have been removed under another spelling.
	folder := filepath.Dir(change.name())
	if err := root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(folder, ".belay-"+rand.Text())
	defer func() { _ = alter.RemoveIn(root, temporary) }()
	if err := create(temporary); err != nil {
		return err
	}
	if err := CheckUnchanged(root.Name(), change); err != nil {
		return err
	}
	return alter.ReplaceIn(root, temporary, change.name())
}

// CreateFile writes a file that must not exist yet. Its permissions are set outright,
// so the umask has no say.
func CreateFile(root *os.Root, name string, content io.Reader, perm fs.FileMode) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(perm), file.Close())
}
