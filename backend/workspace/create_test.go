package workspace_test

import (
	"errors"
	"path/filepath"
	"sync/atomic"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

func TestCloneAndInitOverwriteNothing(t *testing.T) {
	t.Parallel()
	source, parent := gittest.WithCommits(t, 2), gittest.Repo{T: t, Dir: t.TempDir()}
	var hasProgress atomic.Bool
	options := workspace.Options{OnProgress: func(workspace.Progress) { hasProgress.Store(true) }}
	dir := gittest.Must(workspace.Clone(t.Context(), " git clone file://"+source.Dir+"/.git/ ", `"`+parent.Dir+`"`, "", options))
	if parent.Expect("git -C '"+filepath.Base(source.Dir)+"' log -1 --format=%s", "Commit 2"); !hasProgress.Load() {
		t.Error("no progress was reported")
	}
	parent.Write("notes/mine.txt", "kept")
	clone := func(url, parent, name string) error {
		_, err := workspace.Clone(t.Context(), url, parent, name, options)
		return err
	}
	_, initErr := workspace.Init(t.Context(), dir)
	for want, got := range map[error]error{
		recovery.ErrFolderTaken: clone(source.Dir, parent.Dir, "notes"), workspace.ErrNotAbsolute: clone(source.Dir, "code", ""),
		git.ErrUnsafeValue: clone("--upload-pack=x", parent.Dir, "a"), workspace.ErrIsRepository: initErr,
	} {
		if !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	gittest.Must(workspace.Init(t.Context(), parent.At("notes").Dir))
	parent.At("notes").Expect("git status -s", "?? mine.txt")
}
