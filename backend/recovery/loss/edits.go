package loss

import (
	"context"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Edits is what happened in a worktree between two snapshots.
type Edits struct {
	// Paths are the first few of Count files.
	Paths []git.Path `json:"paths,omitempty"`
	Count int        `json:"count"`
	// CaughtUp counts the files that the earlier one had left out, and that are saved now.
	CaughtUp int `json:"caughtUp,omitempty"`
	// Move is the reflog's account of HEAD's last move, if HEAD moved.
	Move git.RawText `json:"move,omitempty"`
}

// EditsBetween is quick, and leaves the move to the caller.
func EditsBetween(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot) (*Edits, error) {
	changes, err := snapshot.ReadChanges(ctx, st, before, now)
	edits := &Edits{Paths: snapshot.FirstFew(changes.Paths), Count: len(changes.Paths)}
	for path, file := range changes.Was {
		if file.Kind == disk.Opaque && changes.Is[path].Kind == disk.File && len(before.Skipped) > 0 {
			edits.CaughtUp++
		}
	}
	return edits, err
}
