package ops

import (
	"cmp"
	"context"

	"belay/backend/compare"
	"belay/backend/disk"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

// ErrNotPlainFile refuses to write through a link, or over a folder.
const ErrNotPlainFile fault.Code = "not_plain_file"

const (
	titleDiscardLines message.Key = "title.discard_lines"
	noteStillStaged   message.Key = "note.still_staged"
)

// DiscardLines takes back some changed lines of one file on disk.
type DiscardLines struct {
	git.Lines
}

// Prepare implements [Operation].
func (op DiscardLines) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	status, err := site.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	change, err := status.Find(op.Path)
	if err != nil {
		return nil, err
	} else if change.Kind == git.Deleted || change.Kind == git.Conflicted {
		return nil, compare.ErrOnlyWhole.With("path", op.Path)
	}
	content, err := compare.Reverted(ctx, site.Repo, op.Lines, site.Head.Commit, change, site.Tree[cmp.Or(change.OriginalPath, op.Path)])
	if err != nil {
		return nil, err
	}
	p, err := site.replacing(op.Path, content)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleDiscardLines.With("count", len(op.Removed)+len(op.Added), "path", op.Path)
	if p.Preview.Overwrites = p.Inputs; change.Staged {
		p.Preview.Note(noteStillStaged.With("path", op.Path))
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
