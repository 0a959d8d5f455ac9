package git

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"belay/backend/git/internal/run"
)

// Mode is a tree or index entry's mode, in octal as git prints it.
type Mode string

// LinkMode marks a symbolic link.
const LinkMode Mode = "120000"

// FileMode is the mode that git gives a regular file with these permissions.
func FileMode(perm fs.FileMode) Mode {
	if perm&0o100 != 0 {
		return "100755"
	}
	return "100644"
}

// SubmoduleMode marks an entry that points at another repository's commit.
const SubmoduleMode Mode = "160000"

// Object is one version of a path. The zero value means that there is none.
type Object struct {
	Mode Mode `json:"mode"`
	ID   Hash `json:"id"`
}

// IsFile reports whether the object is a file or a symbolic link.
func (o Object) IsFile() bool { return o.ID != "" && o.Mode != SubmoduleMode }

// IndexEntry is all that the index means for a path at one stage. It leaves out
// the cached file times, which git changes at will.
type IndexEntry struct {
	Object
	// Stage is 0, or 1 to 3 for the sides of a conflict.
	Stage           int  `json:"stage,omitempty"`
	AssumeUnchanged bool `json:"assumeUnchanged,omitempty"`
	SkipWorktree    bool `json:"skipWorktree,omitempty"`
	IntentToAdd     bool `json:"intentToAdd,omitempty"`
}

// Index maps each path to its one entry, or to several during a conflict.
// As an edit to an index, a path with no entries is a removal.
type Index map[Path][]IndexEntry

// MarshalJSON implements [json.Marshaler].
func (x Index) MarshalJSON() ([]byte, error) { return Map[Path, []IndexEntry](x).MarshalJSON() }

// Staged returns the content staged at path. It is zero for a conflict and for
// a mere intent to add.
func (x Index) Staged(path Path) Object {
	if entries := x[path]; len(entries) == 1 && entries[0].Stage == 0 && !entries[0].IntentToAdd {
		return entries[0].Object
	}
	return Object{}
}

// Set makes object the only entry at path. The zero object is a removal.
func (x Index) Set(path Path, object Object) {
	x[path] = nil
	if object.ID != "" {
		x[path] = []IndexEntry{{Object: object}}
	}
}

// Differences lists, in order, the paths whose entries differ in other.
func (x Index) Differences(other Index) []Path {
	var paths []Path
	for path, entries := range x {
		if !slices.Equal(entries, other[path]) {
			paths = append(paths, path)
		}
	}
	for path, entries := range other {
		if _, compared := x[path]; !compared && len(entries) > 0 {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// IndexFile is where the worktree's index lives. It may not exist yet.
func (r *Repository) IndexFile() string { return filepath.Join(r.gitDir, "index") }

// Index reads every entry.
func (r *Repository) Index(ctx context.Context) (Index, error) { return r.readIndex(ctx, "--stage") }

func (r *Repository) readIndex(ctx context.Context, which string) (Index, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "ls-files", Flags: []string{"-z", which, "-v"}})
	if err != nil {
		return nil, err
	}
	index := Index{}
	var empty []Path
	emptyBlob := r.format.emptyObject("blob")
	for _, record := range out.Records("\x00") {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // tag, mode, id, stage
		if len(fields) != 4 {
			return nil, fmt.Errorf("git ls-files: unexpected record %q", record)
		}
		tag, path := rune(fields[0][0]), Path(name)
		entry := IndexEntry{
			Object:          Object{Mode: Mode(fields[1]), ID: Hash(fields[2])},
			Stage:           int(fields[3][0] - '0'),
			AssumeUnchanged: unicode.IsLower(tag),
			SkipWorktree:    unicode.ToUpper(tag) == 'S',
		}
		index[path] = append(index[path], entry)
		if entry.ID == emptyBlob && entry.Stage == 0 {
			empty = append(empty, path)
		}
	}
	return index, r.markIntentToAdd(ctx, index, empty)
}

// markIntentToAdd tells an intent to add from an empty file, which ls-files
// prints alike.
func (r *Repository) markIntentToAdd(ctx context.Context, index Index, empty []Path) error {
	if len(empty) == 0 {
		return nil
	}
	staged, err := r.listPaths(ctx, run.Command{
		Name: "diff-index", Flags: []string{"--cached", "--name-only", "--ita-invisible-in-index"},
		Operands: []string{r.treeish("")},
	})
	isStaged := NewPathSet(staged)
	for _, path := range empty {
		index[path][0].IntentToAdd = !isStaged[path]
	}
	return err
}

// Tree maps each path of a commit to its version there.
type Tree map[Path]Object

// Tree reads every entry of a commit or a tree. The empty hash has none.
func (r *Repository) Tree(ctx context.Context, commit Hash) (Tree, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "ls-tree", Flags: []string{"-z", "-r"}, Operands: []string{r.treeish(commit)}})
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
func (x Index) Paths() []Path { return slices.Sorted(maps.Keys(x)) }

// Paths returns the paths in order.
func (t Tree) Paths() []Path { return slices.Sorted(maps.Keys(t)) }

// IsHidden reports whether a flag keeps git from looking at the path's file.
func (x Index) IsHidden(path Path) bool {
	return len(x[path]) > 0 && (x[path][0].AssumeUnchanged || x[path][0].SkipWorktree)
}

// AtStage returns one side of a conflict. It is zero if that side has no such file.
func (x Index) AtStage(path Path, stage int) Object {
	if i := slices.IndexFunc(x[path], func(entry IndexEntry) bool { return entry.Stage == stage }); i >= 0 {
		return x[path][i].Object
	}
	return Object{}
}
