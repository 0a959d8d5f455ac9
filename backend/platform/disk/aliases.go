package disk

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/spelling"
)

// An alias is a second path that leads to the same file, because the disk ignores case or
// Unicode form. Whoever took the two for two files could remove one and lose both.

// Aliases maps each of paths that is an alias of another to the one that stands for their
// file. The paths must be distinct.
func Aliases(root string, paths []git.Path) map[git.Path]git.Path {
	aliases := map[git.Path]git.Path{}
	reader := spelling.NewReader(root)
	for _, group := range spelling.Lookalikes(paths) {
		group = slices.DeleteFunc(group, func(path git.Path) bool {
			entry, _ := Stat(root, path) // what cannot be seen is no alias
			return entry.Kind == ""
		})
		slices.Sort(group)
		for _, path := range group {
			if holder := spelling.Holder(reader, path, group); holder != path {
				aliases[path] = holder
			}
		}
	}
	return aliases
}

// IsGhost reports whether a file that [Stat] finds is not there. Under FUSE, one that was
// removed by one spelling can be looked up by another for a second more, but not opened.
func IsGhost(root string, path git.Path) bool {
	file, _, err := Open(root, path)
	if err == nil {
		_ = file.Close()
	}
	entry, _ := Stat(root, path) // a link that leads nowhere cannot be opened either
	return errors.Is(err, fs.ErrNotExist) && entry.Kind != Link
}

// dropAliases leaves each file listed once. A folder stays under each spelling that a
// listed path has for it.
func (l Listing) dropAliases(root string) {
	aliases := Aliases(root, slices.Collect(maps.Keys(l)))
	if len(aliases) == 0 {
		return
	}
	for path := range l {
		if _, isAlias := aliases[path]; !isAlias {
			for folder := range path.Ancestors() {
				delete(aliases, folder)
			}
		}
	}
	for alias := range aliases {
		delete(l, alias)
	}
}

// Names finds the path by which git knows a file, however that is asked for. It is for one
// look at the disk, by one goroutine.
type Names struct {
	reader *spelling.Reader
	index  git.Index
	// tracked has the index's paths by their fold. It is filled only once it is needed.
	tracked map[string][]git.Path
}

// NewNames reads nothing yet.
func NewNames(root string, index git.Index) *Names {
	return &Names{reader: spelling.NewReader(root), index: index}
}

// OnDisk returns a path as the disk spells it.
func (n *Names) OnDisk(path git.Path) git.Path { return git.Path(n.reader.Of(string(path))) }

// Of returns the tracked path that stands for the file at path, or for an untracked file the
// disk's spelling.
func (n *Names) Of(path git.Path) git.Path {
	if len(n.index[path]) > 0 && n.OnDisk(path) == path {
		return path
	}
	if n.tracked == nil {
		n.tracked = make(map[string][]git.Path, len(n.index))
		for _, tracked := range n.index.Paths() {
			folded := spelling.Fold(tracked)
			n.tracked[folded] = append(n.tracked[folded], tracked)
		}
	}
	return spelling.Holder(n.reader, path, n.tracked[spelling.Fold(path)])
}
