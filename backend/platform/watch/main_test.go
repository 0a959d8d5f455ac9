package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// folder is laid out as a worktree is, so that its tests also run where there is no git.
type folder struct{ gittest.Repo }

// newWatchedFolder fills the folder only once it is watched, since Wine does not watch the
// subfolders that are there before.
func newWatchedFolder(t *testing.T) (folder, listener) {
	f := folder{gittest.Repo{T: t, Dir: filepath.Join(gittest.TempDir(t), "project")}}
	f.Write("README", "")
	changes := listen(t, f)
	f.fill()
	changes.settle(f)
	return f, changes
}

func (f folder) fill() {
	for _, path := range []string{".git/HEAD", ".git/refs/heads/main", ".git/belay/points/first.json", "src/deep/file"} {
		f.Write(path, "")
	}
}

func (f folder) Root() string      { return f.Dir }
func (f folder) GitDir() string    { return f.path(".git") }
func (f folder) CommonDir() string { return f.GitDir() }

func (f folder) IgnoredFolders(context.Context) ([]git.Path, error) {
	return []git.Path{"node_modules"}, nil
}

func (f folder) path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func (f folder) rename(from, to string) {
	f.T.Helper()
	if err := os.Rename(f.path(from), f.path(to)); err != nil {
		f.T.Fatal(err)
	}
}

// listener has the changes that a test has not yet looked at.
type listener struct {
	t       *testing.T
	changes chan Change
	stop    func()
}

// listen returns once the worktree is watched, by events.
func listen(t *testing.T, tree Worktree) listener {
	t.Helper()
	l := start(t, func(ctx context.Context, notify func(Change)) { Run(ctx, tree, notify) })
	if first := l.next(); first != anything {
		t.Fatalf("it began with %+v", first)
	}
	return l
}

func start(t *testing.T, run func(context.Context, func(Change))) listener {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	l := listener{t: t, changes: make(chan Change)}
	l.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(l.stop)
	running.Go(func() {
		run(ctx, func(change Change) {
			select {
			case l.changes <- change:
			case <-ctx.Done():
			}
		})
	})
	return l
}

func (l listener) next() Change {
	l.t.Helper()
	return gittest.Receive(l.t, "a change", l.changes)
}

// await returns all that was reported until each part of want had been. Polling counts
// for nothing, since it reports a change whether or not there is one.
func (l listener) await(want Change) (all Change) {
	l.t.Helper()
	for all.followedBy(want) != all {
		got := gittest.Receive(l.t, fmt.Sprintf("a change of %+v", want), l.changes)
		if !got.Polled {
			all = all.followedBy(got)
		}
	}
	return all
}

// settle takes all that earlier writes cause, by waiting for a later write of another kind.
func (l listener) settle(f folder) {
	l.t.Helper()
	gittest.Await(l.t, "the changes to end", func() bool {
		f.Write(".git/belay/points/marker.json", "saved")
		return l.await(Change{Points: true}) == Change{Points: true}
	})
}
