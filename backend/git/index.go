package git

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"belay/backend/git/internal/run"
)

// IndexReader reads the entries of the index.
type IndexReader struct {
	git    run.Runner
	format ObjectFormat
	config *ConfigReader
}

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
	entries := x[path]
	if len(entries) == 1 && entries[0].Stage == 0 && !entries[0].IntentToAdd {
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

// Paths returns the paths in order.
func (x Index) Paths() []Path { return slices.Sorted(maps.Keys(x)) }

// IsHidden reports whether a flag keeps git from looking at the path's file.
func (x Index) IsHidden(path Path) bool {
	return len(x[path]) > 0 && (x[path][0].AssumeUnchanged || x[path][0].SkipWorktree)
}

// AtStage returns one side of a conflict. It is zero if that side has no such file.
func (x Index) AtStage(path Path, stage int) Object {
	for _, entry := range x[path] {
		if entry.Stage == stage {
			return entry.Object
		}
	}
	return Object{}
}

// Index reads every entry.
func (r *IndexReader) Index(ctx context.Context) (Index, error) { return r.readIndex(ctx, "--stage") }

func (r *IndexReader) readIndex(ctx context.Context, which string) (Index, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "ls-files", Flags: []string{"-z", which, "-v"}})
	if err != nil {
		return nil, err
	}
	index := Index{}
	var empty []Path
	emptyBlob := r.format.EmptyBlob()
	for _, record := range out.Records("\x00") {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // tag, mode, id, stage
		if len(fields) != 4 {
			return nil, fmt.Errorf("git ls-files: unexpected record %q", record)
		}
		tag := rune(fields[0][0])
		path := Path(name)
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
func (r *IndexReader) markIntentToAdd(ctx context.Context, index Index, empty []Path) error {
	if len(empty) == 0 {
		return nil
	}
	staged, err := listPaths(ctx, r.git, run.Command{
		Name:     "diff-index",
		Flags:    []string{"--cached", "--name-only", "--ita-invisible-in-index"},
		Operands: []string{r.format.treeish("")},
	})
	isStaged := NewPathSet(staged)
	for _, path := range empty {
		index[path][0].IntentToAdd = !isStaged[path]
	}
	return err
}

// Conflicts reads the stages of each unresolved path.
func (r *IndexReader) Conflicts(ctx context.Context) (Index, error) {
	return r.readIndex(ctx, "--unmerged")
}

// ResolvedConflicts reads the stages that each path had before it was resolved. Git
// keeps them until it next checks out a tree, so some may be of a conflict that is over.
func (r *IndexReader) ResolvedConflicts(ctx context.Context) (Index, error) {
	return r.readIndex(ctx, "--resolve-undo")
}

// Submodules lists the paths that .gitmodules declares and the index has as submodules.
func (r *IndexReader) Submodules(ctx context.Context) ([]Path, error) {
	declared, err := r.config.readConfig(ctx, `^submodule\..+\.path$`, "--file=.gitmodules")
	if err != nil || len(declared) == 0 {
		return nil, err
	}
	index, err := r.Index(ctx)
	if err != nil {
		return nil, err
	}
	var paths []Path
	for _, setting := range declared {
		path := setting.Value
		if index.Staged(path).Mode == SubmoduleMode {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// CheckedOutSince returns the entries of those of paths that git has found, or made, to be
// just as their entry has them, at a time since the given one.
func (r *IndexReader) CheckedOutSince(ctx context.Context, paths []Path, since time.Time) (Tree, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "ls-files", Flags: []string{"-z", "--stage", "--debug"}, Paths: fewPaths(paths)})
	isWanted := NewPathSet(paths)
	entries := Tree{}
	for _, match := range entryWithTimes.FindAllStringSubmatch(string(out.Stdout), -1) {
		seconds, _ := strconv.ParseInt(match[4], 10, 64) // the pattern admits only digits
		nanoseconds, _ := strconv.ParseInt(match[5], 10, 64)
		if path := Path(match[3]); isWanted[path] && time.Unix(seconds, nanoseconds).After(since) {
			entries[path] = Object{Mode: Mode(match[1]), ID: Hash(match[2])}
		}
	}
	return entries, err
}

var entryWithTimes = regexp.MustCompile(`(?m)^(\d{6}) ([0-9a-f]+) 0\t([^\x00]+)\x00  ctime: .*\n  mtime: (\d+):(\d+)$`)
