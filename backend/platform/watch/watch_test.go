package watch

import (
	"fmt"
	"testing"
)

func TestEachKindOfChangeIsToldApart(t *testing.T) {
	t.Parallel()
	f, changes := newWatchedFolder(t)
	for path, want := range map[string]Change{
		"src/deep/file":            {Own: true},
		"src/née 中文.txt":           {Own: true},
		".git/index":               {Own: true},
		".git/HEAD":                {Own: true, Refs: true},
		".git/refs/heads/topic":    {Refs: true},
		".git/belay/points/a.json": {Points: true},
	} {
		changes.settle(f)
		f.Write(path, "edited")
		got := changes.await(want)
		got.Points = want.Points // the marker may be reported once more
		if got != want {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

func TestWhatCannotMatterIsNotReported(t *testing.T) {
	t.Parallel()
	f, changes := newWatchedFolder(t)
	noise := []string{
		"node_modules/a/x.js",
		"inner/src/file",
		"inner/.git/index",
		".git/objects/ab/cdef",
		".git/logs/HEAD",
		".git/index.lock",
		".git/worktrees/other/index",
		".git/belay/vault.git/objects/ab/cdef",
	}
	for _, path := range noise {
		f.Write(path, "")
	}
	changes.settle(f)

	for _, path := range noise {
		f.Write(path, "edited")
		f.Write(path+".new.lock", "")
	}
	f.Write(".git/belay/points/last.json", "saved")
	if got := changes.await(Change{Points: true}); got != (Change{Points: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestABurstOfNewFoldersLeavesEveryOneWatched(t *testing.T) {
	t.Parallel()
	f, changes := newWatchedFolder(t)
	const folders, files = 300, 10
	for i := range folders * files {
		f.Write(fmt.Sprintf("new/%d/%d", i/files, i%files), "made")
	}
	changes.await(Change{Own: true})

	for _, path := range []string{"new/0/0", "new/150/5", "new/299/9"} {
		changes.settle(f)
		f.Write(path, "edited")
		changes.await(Change{Own: true})
	}
}

func TestAFolderWithSubfoldersCanBeRenamedAndStaysWatched(t *testing.T) {
	t.Parallel()
	f, changes := newWatchedFolder(t)
	f.rename("src", "lib")
	f.Write("src/deep/file", "another")
	changes.await(Change{Own: true})

	for _, path := range []string{"lib/deep/file", "src/deep/file"} {
		changes.settle(f)
		f.Write(path, "edited")
		changes.await(Change{Own: true})
	}
}

func TestAFolderThatTakesTheRootsPlaceIsWatched(t *testing.T) {
	t.Parallel()
	f, changes := newWatchedFolder(t)
	f.rename(".", "../moved")
	f.Write("README", "")
	changes.await(anything)

	f.fill()
	changes.settle(f)
	f.Write("src/deep/file", "edited")
	changes.await(Change{Own: true})
}
