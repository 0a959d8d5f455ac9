package record

import (
	"context"
	"path/filepath"

	"github.com/gofrs/flock"

	"belay/backend/git"
)

// HoldDelivery waits until no other process is handing a worktree's comments to its agent.
func HoldDelivery(ctx context.Context, layout git.Layout) (release func(), _ error) {
	folder, err := MakeFolder(layout, "deliveries")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, layout.WorktreeID()+".lock"))
	_, err = lock.TryLockContext(ctx, lockRetry)
	return func() { _ = lock.Close() }, err
}
