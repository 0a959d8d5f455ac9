package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/recovery"
)

// ErrNothingToUndo means that no operation is left whose effect is still there.
const ErrNothingToUndo fault.Code = "nothing_to_undo"

const titleUndo message.Key = "title.undo"

// Undo takes back one operation, and nothing else.
type Undo struct {
	// Point was saved before the operation. If it is empty, the operation is
	// this worktree's newest that is not yet undone.
	Point recovery.ID
}

// Prepare implements [Operation].
func (op Undo) Prepare(ctx context.Context, site *Site) (Prepared, error) {
	candidates := site.Points.Undoable()
	if op.Point != "" {
		candidates = func(yield func(recovery.Entry, error) bool) { yield(site.Points.Entry(op.Point)) }
	}
	for entry, err := range candidates {
		if err != nil {
			return Prepared{}, err
		}
		restoration, err := site.Points.Reverse(ctx, entry)
		if err != nil {
			return Prepared{}, err
		}
		if restoration.IsEmpty() {
			continue // the user has taken it back some other way
		}
		prepared, err := site.prepareRestoration(ctx, restoration)
		prepared.Preview.Title = titleUndo.With().About(entry.Title)
		prepared.Undoes = entry.ID
		return prepared, err
	}
	return Prepared{}, ErrNothingToUndo
}

func (s *Site) prepareRestoration(ctx context.Context, r *recovery.Restoration) (Prepared, error) {
	preview, err := s.previewMove(ctx, s.Points.Repository(), r.Head)
	if err != nil {
		return Prepared{}, err
	}
	preview.Target, preview.Commands = r.Head.Commit, r.Commands()

	var rewritten []git.Path
	for _, change := range r.Files {
		had, has := change.From.Kind.HasContent(), change.To.Kind.HasContent()
		if had && (change.From.Content != change.To.Content || change.From.Kind != change.To.Kind) {
			rewritten = append(rewritten, change.Path)
		}
		switch {
		case had && has:
			preview.Files = append(preview.Files, git.FileChange{Path: change.Path, Kind: git.Modified})
		case had:
			preview.Files = append(preview.Files, git.FileChange{Path: change.Path, Kind: git.Deleted})
		case has:
			preview.Files = append(preview.Files, git.FileChange{Path: change.Path, Kind: git.Added})
		}
	}
	lostFiles, err := s.uncommitted(ctx, rewritten, s.Tree)
	if err != nil {
		return Prepared{}, err
	}
	lostStaged, err := s.lostFromIndex(ctx, r.Index, git.NewPathSet(rewritten))
	if err != nil {
		return Prepared{}, err
	}
	preview.Overwrites = sorted(lostFiles, lostStaged)

	scope := r.Scope()
	return Prepared{Preview: preview, Scope: scope, Inputs: sorted(scope.Paths, rewritten, r.Index.Paths()), Run: r.Apply}, nil
}
