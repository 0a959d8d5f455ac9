package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// DiffReader compares commits and trees with each other, the index or the files on disk.
type DiffReader struct {
	git    run.Runner
	layout Layout
}

// FileChange is how one file differs between two commits.
type FileChange struct {
	Path Path `json:"path"`
	// OriginalPath is set for a rename.
	OriginalPath Path       `json:"originalPath,omitempty"`
	Kind         ChangeKind `json:"kind"`
	// Added and Removed count lines, and are zero for a binary file.
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Change returns the same file as a [Change], to ask for its patch.
func (f FileChange) Change() Change {
	return Change{Path: f.Path, OriginalPath: f.OriginalPath, Kind: f.Kind}
}

// FilePair is a change with the two versions that it is between.
type FilePair struct {
	FileChange
	Old Object `json:"old"`
	New Object `json:"new"`
}

// ChangedFiles compares two commits or trees. The empty hash is an empty tree.
func (r *DiffReader) ChangedFiles(ctx context.Context, from, to Hash) ([]FileChange, error) {
	pairs, err := r.ChangedPairs(ctx, from, to)
	files := make([]FileChange, len(pairs))
	for i, pair := range pairs {
		files[i] = pair.FileChange
	}
	return files, err
}

// ChangedPairs is [DiffReader.ChangedFiles], with each file's versions.
func (r *DiffReader) ChangedPairs(ctx context.Context, from, to Hash) ([]FilePair, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name: "diff-tree",
		Flags: []string{
			"-z", "-r", "--raw", "--numstat", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none",
		},
		Operands: []string{r.layout.format.treeish(from), r.layout.format.treeish(to)},
	})
	if err != nil {
		return nil, err
	}
	return parseChangedFiles(out.Records("\x00"))
}

// DifferingFiles lists the files that differ, and is quick because it counts no lines.
// If to is empty, it compares with the tracked files on disk, and may then also list
// one that was only touched.
func (r *DiffReader) DifferingFiles(ctx context.Context, from, to Hash) ([]Change, error) {
	pairs, err := r.DifferingPairs(ctx, from, to)
	changes := make([]Change, len(pairs))
	for i, pair := range pairs {
		changes[i] = pair.Change()
	}
	return changes, err
}

// DifferingPairs is [DiffReader.DifferingFiles], with the versions that git has stored.
func (r *DiffReader) DifferingPairs(ctx context.Context, from, to Hash) ([]FilePair, error) {
	command := run.Command{
		Name:     "diff-index",
		Operands: []string{r.layout.format.treeish(from)},
		Flags:    []string{"-z", "--raw", "--find-renames", "-l0", "--ignore-submodules=none"},
	}
	if to != "" {
		command.Name = "diff-tree -r"
		command.Operands = append(command.Operands, string(to))
	}
	out, err := r.git.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	pairs, _, err := parseRawChanges(out.Records("\x00"))
	return pairs, err
}

var rawKinds = map[byte]ChangeKind{'A': Added, 'D': Deleted, 'M': Modified, 'T': Modified, 'R': Renamed}

// parseRawChanges also returns the records that follow the raw ones.
func parseRawChanges(records []string) (files []FilePair, rest []string, err error) {
	files = []FilePair{}
	for len(records) > 1 && strings.HasPrefix(records[0], ":") {
		fields := strings.Fields(records[0]) // two modes, two ids, status
		if len(fields) != 5 {
			return nil, nil, fmt.Errorf("git diff-tree: unexpected record %q", fields)
		}
		file := FilePair{
			FileChange: FileChange{Kind: rawKinds[fields[4][0]], Path: Path(records[1])},
			Old:        rawObject(fields[0][1:], fields[2]),
			New:        rawObject(fields[1], fields[3]),
		}
		records = records[2:]
		if file.Kind == Renamed && len(records) > 0 {
			file.OriginalPath = file.Path
			file.Path = Path(records[0])
			records = records[1:]
		}
		files = append(files, file)
	}
	return files, records, nil
}

func rawObject(mode, id string) Object {
	if mode == "000000" {
		return Object{}
	}
	return Object{Mode: Mode(mode), ID: Hash(id)}
}

// parseChangedFiles reads every raw record, then the line counts of the same
// files in the same order.
func parseChangedFiles(records []string) ([]FilePair, error) {
	files, records, err := parseRawChanges(records)
	if err != nil {
		return nil, err
	}
	for i := range files {
		length := 1
		if files[i].Kind == Renamed {
			length = 3 // both paths follow
		}
		if len(records) < length || strings.Count(records[0], "\t") < 2 {
			return nil, fmt.Errorf("git diff-tree: no line counts for %q", files[i].Path)
		}
		counts := strings.Split(records[0], "\t")
		files[i].Added, _ = strconv.Atoi(counts[0]) // "-" for a binary file
		files[i].Removed, _ = strconv.Atoi(counts[1])
		records = records[length:]
	}
	return files, nil
}

// ChangedEntries returns the edits that turn one commit or tree into another. A
// zero object is a removal.
func (r *DiffReader) ChangedEntries(ctx context.Context, from, to Hash) (Tree, error) {
	if from == to {
		return Tree{}, nil
	}
	return r.readEdits(ctx, run.Command{
		Name:     "diff-tree",
		Flags:    []string{"-r"},
		Operands: []string{r.layout.format.treeish(from), r.layout.format.treeish(to)},
	})
}

// StagedEntries returns the edits that turn a commit into the index, but for conflicts.
func (r *DiffReader) StagedEntries(ctx context.Context, from Hash) (Tree, error) {
	return r.readEdits(ctx, run.Command{
		Name:     "diff-index",
		Flags:    []string{"--cached", "--ita-invisible-in-index", "--diff-filter=u"},
		Operands: []string{r.layout.format.treeish(from)},
	})
}

func (r *DiffReader) readEdits(ctx context.Context, command run.Command) (Tree, error) {
	command.Flags = append(command.Flags, "-z", "--raw", "--no-renames", "--ignore-submodules=none")
	out, err := r.git.Run(ctx, command)
	edits := Tree{}
	for record := range slices.Chunk(out.Records("\x00"), 2) {
		fields := strings.Fields(record[0]) // two modes, two ids, status
		if len(fields) != 5 || len(record) != 2 {
			return nil, fmt.Errorf("git %s: unexpected record %q", command.Name, record)
		}
		edits[Path(record[1])] = rawObject(fields[1], fields[3])
	}
	return edits, err
}
