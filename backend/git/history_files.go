package git

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// AddedPaths lists the paths that any commit of span adds or changes.
func (r *HistoryReader) AddedPaths(ctx context.Context, span Range) ([]Path, error) {
	if span.isEmpty() {
		return nil, nil
	}
	return listPaths(ctx, r.git, run.Command{
		Name:  "log",
		Stdin: span.input(),
		Flags: slices.Concat(logFlags, []string{
			"--format=", "--name-only", "--no-renames", "--root", "--diff-filter=AMT", "--stdin",
		}),
	})
}

// PathsTouched lists the paths that any of the commits changed from its first parent.
// It passes over a revision that names none.
func (r *HistoryReader) PathsTouched(ctx context.Context, commits []Revision) ([]Path, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	flags := []string{
		"--format=", "--name-only", "--no-renames", "--root", "--diff-merges=first-parent",
		"--no-walk", "--ignore-missing", "--stdin",
	}
	return listPaths(ctx, r.git, run.Command{
		Name:  "log",
		Flags: slices.Concat(logFlags, flags),
		Stdin: run.Records(commits, '\n'),
	})
}

// BlobsAt lists each version that a commit of span gives a file, or the files in a folder.
func (r *HistoryReader) BlobsAt(ctx context.Context, span Range, path Path) ([]Hash, error) {
	if span.isEmpty() {
		return nil, nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "log",
		Stdin: span.input(),
		Flags: slices.Concat(logFlags, []string{
			"--format=", "--raw", "--no-abbrev", "--no-renames", "--root", "--diff-merges=separate",
			"--full-history", "--no-follow", "--diff-filter=AMT", "--stdin",
		}),
		Paths: []string{string(path)},
	})
	var blobs []Hash
	for record := range slices.Chunk(out.Records("\x00"), 2) {
		if fields := strings.Fields(record[0]); len(fields) == 5 { // two modes, two ids, status
			blobs = append(blobs, Hash(fields[3]))
		}
	}
	return blobs, err
}

// StashedFile is one file of a stash, and the two commits to compare it in.
type StashedFile struct {
	File FileChange `json:"file"`
	From Hash       `json:"from"`
	To   Hash       `json:"to"`
}

// StashedFiles lists a stash's changes, and then its untracked files.
func (r *HistoryReader) StashedFiles(ctx context.Context, id Revision) ([]StashedFile, error) {
	stash, err := r.Commit(ctx, id)
	if err != nil {
		return nil, err
	}
	pairs := []StashedFile{{From: stash.FirstParent(), To: stash.ID}}
	if len(stash.Parents) > 2 {
		pairs = append(pairs, StashedFile{To: stash.Parents[2]})
	}
	files := []StashedFile{}
	for _, pair := range pairs {
		changes, err := r.diffs.ChangedFiles(ctx, pair.From, pair.To)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			files = append(files, StashedFile{File: change, From: pair.From, To: pair.To})
		}
	}
	return files, nil
}
