package ops

import (
	"cmp"
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/view/compare"
)

const (
	// ErrNotPlainFile refuses to write through a link, or over a folder.
	ErrNotPlainFile fault.Code = "not_plain_file"
	// ErrLinesOfOneFile refuses to discard lines together with any other file.
	ErrLinesOfOneFile fault.Code = "lines_of_one_file"
)

const (
	titleDiscardLines message.Key = "title.discard_lines"
	noteStillStaged   message.Key = "note.still_staged"
)

// DiscardLines takes back some changed lines of one file on disk.
type DiscardLines struct {
	// Lines has one element. Paths may repeat its path.
	Lines []git.Lines
	Paths []git.Path
}

// Prepare implements [Operation].
func (op DiscardLines) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if len(op.Lines) != 1 {
		return nil, ErrLinesOfOneFile
	}
	lines, path := op.Lines[0], op.Lines[0].Path
	if len(without(op.Paths, []git.Path{path})) > 0 {
		return nil, ErrLinesOfOneFile
	}
	status, err := site.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	change, err := status.Find(path)
	if err != nil {
		return nil, err
	}
	if change.Kind == git.Deleted || change.Kind == git.Conflicted {
		return nil, compare.ErrOnlyWhole.With("path", path)
	}
	committed := site.Tree[cmp.Or(change.OriginalPath, path)]
	content, err := compare.Reverted(ctx, site.Repo, lines, site.Head.Commit, change, committed)
	if err != nil {
		return nil, err
	}
	p, err := site.replacing(path, content)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleDiscardLines.With("count", len(lines.Removed)+len(lines.Added), "path", path)
	p.Preview.Overwrites = p.Inputs
	if change.Staged {
		p.Preview.Note(noteStillStaged.With("path", path))
	}
	return p, nil
}

// replacing is an operation that gives one file new bytes, and leaves the index alone.
func (s *Site) replacing(path git.Path, content []byte) (*Prepared, error) {
	p := s.begin()
	p.Inputs = []git.Path{path}
	listing, err := disk.Scan(s.Repo.Root(), p.Inputs, nil)
	if err != nil {
		return nil, err
	} else if kind := listing[path].Kind; kind != "" && kind != disk.File {
		return nil, ErrNotPlainFile.With("path", path)
	}
	blob, err := s.scratch.Blob(content)
	s.showReplacements(p, listing, git.Tree{path: {Mode: git.FileMode(listing[path].Perm), ID: blob}}, true)
	p.Scope, p.also = recovery.Scope{Paths: p.Inputs}, blob
	p.Run = func(_ context.Context, w *write.Writer) error { return w.ReplaceFile(path, content) }
	return p, err
}
