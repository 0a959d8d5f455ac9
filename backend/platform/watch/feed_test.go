package watch

import (
	"context"
	"sync/atomic"
	"testing"

	"belay/backend/git"
)

// counted counts how often a watch is set up on it.
type counted struct {
	folder
	setUps *atomic.Int32
}

func (c counted) IgnoredFolders(ctx context.Context) ([]git.Path, error) {
	c.setUps.Add(1)
	return c.folder.IgnoredFolders(ctx)
}

func TestListenersShareOneWatchUntilTheLastLeaves(t *testing.T) {
	t.Parallel()
	f, first := newWatchedFolder(t)
	late := counted{folder: f, setUps: new(atomic.Int32)}
	second := listen(t, late)

	first.stop()
	f.Write("src/deep/file", "edited")
	second.await(Change{Own: true})
	if got := late.setUps.Load(); got != 0 {
		t.Errorf("the second listener set up %d watches of its own", got)
	}

	second.stop()
	listen(t, late)
	if late.setUps.Load() == 0 {
		t.Error("the watch outlived its listeners")
	}
}

func TestAListenerThatIsBusyHoldsUpNoOtherAndMissesNothing(t *testing.T) {
	t.Parallel()
	f, busy := newWatchedFolder(t)
	other := listen(t, f)

	for range 3 {
		f.Write("src/deep/file", "edited")
		other.await(Change{Own: true})
	}
	f.Write(".git/refs/heads/topic", "made")
	other.await(Change{Refs: true})
	f.Write(".git/belay/points/last.json", "saved")
	other.await(Change{Points: true})
	busy.await(anything)
}
