package recovery

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
)

// Reasons why files cannot be written.
const (
	ErrRepositoryInTheWay fault.Code = "repository_in_the_way"
	ErrUnreadableInTheWay fault.Code = "unreadable_in_the_way"
	ErrChangedMeanwhile   fault.Code = "changed_meanwhile"
)

// FileChange replaces what is at one path.
type FileChange struct {
	Path     git.Path
	From, To File
	// seen is the path as it was when the change was planned, before it was saved.
	seen disk.Entry
}

// planFiles returns, in order of path, the changes that make paths under root
// as they are in saved. That includes removing whatever stands in their way.
func (s *Store) planFiles(root string, saved manifest, paths []git.Path) ([]FileChange, error) {
	var replaced []git.Path
	for _, path := range paths {
		if saved[path].Kind.HasContent() {
			replaced = append(replaced, path)
		}
	}
	now, listing, err := s.observeFolder(root, paths, replaced)
	if err != nil {
		return nil, err
	}

	wanted, isReplaced := manifest{}, git.NewPathSet(replaced)
	for path := range now {
		if path.Within(isReplaced) {
			wanted[path] = File{}
		}
	}
	for _, path := range paths {
		wanted[path] = saved[path]
		for folder := range path.Ancestors() {
			if saved[path].exists() && now[folder].Kind != disk.Folder {
				wanted[folder] = saved[folder]
			}
		}
	}

	var changes []FileChange
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		switch seen := listing[path]; {
		case wanted[path] == now[path]:
		case seen.Repository:
			return nil, ErrRepositoryInTheWay.With("path", path)
		case seen.Kind == disk.Opaque:
			return nil, ErrUnreadableInTheWay.With("path", path)
		default:
			changes = append(changes, FileChange{Path: path, From: now[path], To: wanted[path], seen: seen})
		}
	}
	return changes, nil
}

// checkUnchanged upholds the rule that a restoration never removes or
// overwrites a byte that has not just been saved.
func checkUnchanged(root string, changes []FileChange) error {
	paths := make([]git.Path, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	listing, err := disk.Scan(root, paths, nil)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if now := listing[change.Path]; now.Kind.HasContent() && now != change.seen {
			return ErrChangedMeanwhile.With("path", change.Path)
		}
	}
	return nil
}

func (s *Store) applyFiles(ctx context.Context, dir string, changes []FileChange) error {
	// A root cannot be left through a link, whatever a manifest says.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	for _, change := range slices.Backward(changes) {
		if err := makeRoom(root, change); err != nil {
			return err
		}
	}
	var files []FileChange
	var blobs []git.Hash
	for _, change := range changes {
		switch change.To.Kind {
		case disk.File:
			files, blobs = append(files, change), append(blobs, git.Hash(change.To.Content))
		case disk.Link:
			err = replace(root, change, func(name string) error { return root.Symlink(change.To.Content, name) })
		case disk.Folder:
			err = errors.Join(root.MkdirAll(change.name(), 0o700), root.Chmod(change.name(), change.To.Perm))
		case disk.Opaque:
		}
		if err != nil {
			return err
		}
	}
	return s.vault.Read(ctx, blobs, func(i int, content io.Reader) error {
		return replace(root, files[i], func(name string) error {
			created, err := root.OpenFile(name, createNew, 0o600)
			if err != nil {
				return err
			}
			return fill(created, content, files[i].To.Perm)
		})
	})
}

func (c FileChange) name() string { return filepath.FromSlash(string(c.Path)) }

// makeRoom removes what a rename cannot replace.
func makeRoom(root *os.Root, change FileChange) error {
	switch {
	case change.From.Kind == disk.Folder && !change.To.exists():
		_ = root.Remove(change.name()) // it stays if newer work is inside
		return nil
	case change.From.Kind == disk.Folder && change.To.Kind != disk.Folder:
		return root.Remove(change.name())
	case change.seen.Kind.HasContent() && (!change.To.exists() || change.To.Kind == disk.Folder):
		if err := checkUnchanged(root.Name(), []FileChange{change}); err != nil {
			return err
		}
		if err := root.Remove(change.name()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// replace creates the new version under another name, so that the path never
// holds half of it.
func replace(root *os.Root, change FileChange, create func(name string) error) error {
	temporary := filepath.Join(filepath.Dir(change.name()), ".belay-"+rand.Text())
	defer func() { _ = root.Remove(temporary) }()
	if err := create(temporary); err != nil {
		return err
	}
	if err := checkUnchanged(root.Name(), []FileChange{change}); err != nil {
		return err
	}
	return root.Rename(temporary, change.name())
}

const createNew = os.O_WRONLY | os.O_CREATE | os.O_EXCL

// fill writes and closes a new file. Its permissions are set outright, so the
// umask has no say.
func fill(file *os.File, content io.Reader, perm fs.FileMode) error {
	_, err := io.Copy(file, content)
	return errors.Join(err, file.Chmod(perm), file.Close())
}
