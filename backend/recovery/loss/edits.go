package loss

import (
	"context"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Edits is what happened in a worktree between two snapshots.
type Edits struct {
	// Paths are the first few of Count files.
	Paths []git.Path `json:"paths,omitempty"`
	Count int        `json:"count"`
	// Move is the reflog's account of HEAD's last move, if HEAD moved.
	Move git.RawText `json:"move,omitempty"`
}

// EditsBetween is quick, and leaves the move to the caller.
func EditsBetween(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot) (*Edits, error) {
	changes, err := snapshot.ReadChanges(ctx, st, before, now)
	return &Edits{Paths: snapshot.FirstFew(changes.Paths), Count: len(changes.Paths)}, err
}
