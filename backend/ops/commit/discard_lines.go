package commit

import (
	"cmp"
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/platform/disk"
	"belay/backend/view/compare"
)

const (
	// ErrNotPlainFile refuses to write through a link, or over a folder.
	ErrNotPlainFile fault.Code = "not_plain_file"
	// ErrLinesOfOneFile refuses to discard lines together with any other file.
	ErrLinesOfOneFile fault.Code = "lines_of_one_file"
	// ErrLinesInPlan refuses to discard lines as one of several steps.
	ErrLinesInPlan fault.Code = "lines_in_plan"
)

const (
	titleDiscardLines message.Key = "title.discard_lines"
	noteStillStaged   message.Key = "note.still_staged"
)

// prepareDiscardLines takes back some changed lines of one file on disk. It works on the
// file's raw bytes, which a predicted state does not have.
func prepareDiscardLines(ctx context.Context, s *state.State, args DiscardArgs) (*ops.Prepared, error) {
	lines := args.Lines[0]
	path := lines.Path
	if len(args.Lines) > 1 || len(pathlist.Without(args.Paths, []git.Path{path})) > 0 {
		return nil, ErrLinesOfOneFile
	}
	if s.IsPredicted() {
		return nil, ErrLinesInPlan
	}
	status, err := s.Status(ctx)
	if err != nil {
		return nil, err
	}
	change, err := status.Find(path)
	if err != nil {
		return nil, err
	}
	if err := state.CheckOwnFile(change); err != nil {
		return nil, err
	}
	if change.Kind == git.Deleted || change.Kind == git.Conflicted {
		return nil, compare.ErrOnlyWhole.With("path", path)
	}
	committed := s.Tree[cmp.Or(change.OriginalPath, path)]
	content, err := compare.Reverted(ctx, s.Repo, lines, s.Head.Commit, change, committed)
	if err != nil {
		return nil, err
	}

	p, err := beginReplacing(s, path, content)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleDiscardLines.With("count", len(lines.Removed)+len(lines.Added), "path", path)
	p.Preview.Overwrites = p.Inputs
	p.Predict = func(context.Context, state.Next) error { return ErrLinesInPlan }
	if change.Staged {
		p.Preview.Note(noteStillStaged.With("path", path))
	}
	return p, nil
}

// beginReplacing starts an operation that gives one file new bytes, and leaves the index alone.
func beginReplacing(s *state.State, path git.Path, content []byte) (*ops.Prepared, error) {
	paths := []git.Path{path}
	listing, err := s.Scan(paths, nil)
	if err != nil {
		return nil, err
	}
	file := listing[path]
	if file.Kind != "" && file.Kind != disk.File {
		return nil, ErrNotPlainFile.With("path", path)
	}
	blob, err := s.Scratch.Blob(content)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Inputs = paths
	p.Scope.Paths = paths
	p.Also = blob
	p.Run = func(_ context.Context, w *write.Writer) error { return w.ReplaceFile(path, content) }
	return p, p.ShowReplacements(git.Tree{path: {Mode: git.FileMode(file.Perm), ID: blob}}, ops.Raw)
}
