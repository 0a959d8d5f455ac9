package git

import (
	"context"
	"fmt"
	"strings"

	"belay/backend/git/internal/run"
)

// LineCount is how many lines a file gains and loses.
type LineCount struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// EditedLines compares a commit with the tracked files on disk. It leaves out binary ones.
func (r *DiffReader) EditedLines(ctx context.Context, from Hash) (Map[Path, LineCount], error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "diff-index",
		Config:   []string{"core.bigFileThreshold=4m"},
		Flags:    []string{"-z", "--numstat", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--diff-algorithm=histogram"},
		Operands: []string{r.layout.format.treeish(from)},
	})
	counts := Map[Path, LineCount]{}
	for records := out.Records("\x00"); len(records) > 0; records = records[1:] {
		var count LineCount
		_, scanErr := fmt.Sscan(records[0], &count.Added, &count.Removed) // a binary file has dashes
		fields := strings.SplitN(records[0], "\t", 3)
		path := fields[len(fields)-1]
		if path == "" && len(records) > 2 { // a rename's two names follow
			records = records[2:]
			path = records[0]
		}
		if scanErr == nil {
			counts[Path(path)] = count
		}
	}
	return counts, err
}
