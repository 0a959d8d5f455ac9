package git

import (
	"context"
	"slices"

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
