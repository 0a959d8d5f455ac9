package manifest

import (
	"path/filepath"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/storage"
)

// Reasons why files cannot be written.
const (
	ErrRepositoryInTheWay fault.Code = "repository_in_the_way"
	ErrUnreadableInTheWay fault.Code = "unreadable_in_the_way"
	ErrChangedMeanwhile   fault.Code = "changed_meanwhile"
	ErrOneFile            fault.Code = "restore_collision"
)

// Change replaces what is at one path.
type Change struct {
	Path     git.Path
	From, To File
	// seen is the path as it was when the change was planned, before it was saved.
	seen disk.Entry
}

// name is the path as the operating system writes it.
func (c Change) name() string { return filepath.FromSlash(string(c.Path)) }

func (c Change) depth() int { return strings.Count(string(c.Path), "/") }

// Plan returns, in order of path, the changes that make paths under root as they are in
// saved. That includes removing whatever stands in their way. It only reads.
func Plan(st *storage.Storage, root string, saved Manifest, paths []git.Path) ([]Change, error) {
	// A folder may stand where a file is to be, and then all inside it must go.
	var replaced []git.Path
	for _, path := range paths {
		if saved[path].Kind.HasContent() {
			replaced = append(replaced, path)
		}
	}
	listing, err := disk.Scan(root, paths, replaced)
	if err != nil {
		return nil, err
	}
	now, err := hashListing(st, root, listing)
	if err != nil {
		return nil, err
	}

	wanted := Manifest{}
	isReplaced := git.NewPathSet(replaced)
	for path := range now {
		if path.Within(isReplaced) {
			wanted[path] = File{}
		}
	}
	for _, path := range paths {
		wanted[path] = saved[path]
		for folder := range path.Ancestors() {
			if saved[path].Exists() && now[folder].Kind != disk.Folder {
				wanted[folder] = saved[folder]
			}
		}
	}

	if err := wanted.dropAliases(root); err != nil {
		return nil, err
	}

	var changes []Change
	for _, path := range wanted.Paths() {
		seen := listing[path]
		switch {
		case wanted[path] == now[path]:
			continue
		case seen.Repository:
			return nil, ErrRepositoryInTheWay.With("path", path)
		case seen.Kind == disk.Opaque:
			return nil, ErrUnreadableInTheWay.With("path", path)
		}
		changes = append(changes, Change{Path: path, From: now[path], To: wanted[path], seen: seen})
	}
	return changes, nil
}

// dropAliases is for files that were saved on a disk that told their names apart, if this
// one does not. It refuses to let one of them take another's place.
func (m Manifest) dropAliases(root string) error {
	for alias, holder := range disk.Aliases(root, m.PathsWithContent()) {
		if m[alias] != m[holder] {
			return ErrOneFile.With("path", alias, "other", holder)
		}
		delete(m, alias)
	}
	return nil
}

// CheckUnchanged fails if a file has been written since its change was planned. It
// upholds the rule that no byte is removed or overwritten that has not just been saved.
func CheckUnchanged(root string, changes ...Change) error {
	paths := make([]git.Path, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	listing, err := disk.Scan(root, paths, nil)
	if err != nil {
		return err
	}
	for _, change := range changes {
		now := listing[change.Path]
		if now.Kind.HasContent() && now != change.seen && !disk.IsGhost(root, change.Path) {
			return ErrChangedMeanwhile.With("path", change.Path)
		}
	}
	return nil
}
