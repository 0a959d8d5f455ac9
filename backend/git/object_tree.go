package git

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// Mode is a tree or index entry's mode, in octal as git prints it.
type Mode string

// LinkMode marks a symbolic link.
const LinkMode Mode = "120000"

// SubmoduleMode marks an entry that points at another repository's commit.
const SubmoduleMode Mode = "160000"

// FileMode is the mode that git gives a regular file with these permissions.
func FileMode(perm fs.FileMode) Mode {
	if perm&0o100 != 0 {
		return "100755"
	}
	return "100644"
}

// Object is one version of a path. The zero value means that there is none.
type Object struct {
	Mode Mode `json:"mode"`
	ID   Hash `json:"id"`
}

// IsFile reports whether the object is a file or a symbolic link.
func (o Object) IsFile() bool { return o.ID != "" && o.Mode != SubmoduleMode }

// Tree maps each path of a commit to its version there.
type Tree map[Path]Object

// Tree reads every entry of a commit or a tree. The empty hash has none.
func (r *ObjectReader) Tree(ctx context.Context, commit Hash) (Tree, error) {
	return r.readTree(ctx, commit, nil)
}

// TreeAt reads at least the entries at some paths.
func (r *ObjectReader) TreeAt(ctx context.Context, commit Hash, paths []Path) (Tree, error) {
	if len(paths) == 0 {
		return Tree{}, nil
	}
	return r.readTree(ctx, commit, fewPaths(paths))
}

func (r *ObjectReader) readTree(ctx context.Context, commit Hash, paths []string) (Tree, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "ls-tree",
		Flags:    []string{"-z", "-r"},
		Operands: []string{r.layout.format.treeish(commit)},
		Paths:    paths,
	})
	if err != nil {
		return nil, err
	}
	tree := Tree{}
	for _, record := range out.Records("\x00") {
		header, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // mode, type, id
		if len(fields) != 3 {
			return nil, fmt.Errorf("git ls-tree: unexpected record %q", record)
		}
		tree[Path(path)] = Object{Mode: Mode(fields[0]), ID: Hash(fields[2])}
	}
	return tree, nil
}

// Index returns the entries that a fresh checkout of the tree would have.
func (t Tree) Index() Index {
	index := make(Index, len(t))
	for path, object := range t {
		index.Set(path, object)
	}
	return index
}

// Paths returns the paths in order.
func (t Tree) Paths() []Path { return slices.Sorted(maps.Keys(t)) }
