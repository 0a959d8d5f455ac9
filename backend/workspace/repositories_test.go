package workspace_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

func TestEachChangeToARemoteIsUndoneWithItsBranches(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	u := open(mine)
	const remotes = "git remote -v | cut -f1 | uniq; git for-each-ref --format='%(refname) %(upstream)' | grep -v /HEAD"
	before, listed := u.State(), u.Sh(remotes)
	for want, req := range map[string]plan.Request{
		"fork\norigin\nrefs/heads/main refs/remotes/origin/main\nrefs/remotes/origin/main ": plan.NewRequest("remote_add", plan.Args{"name": " fork ", "url": "https://me:hunter2@example.com/a.git"}),
		"up\nrefs/heads/main refs/remotes/up/main\nrefs/remotes/up/main ":                   plan.NewRequest("remote_edit", plan.Args{"target": "origin", "name": "up", "url": "../moved"}),
		"refs/heads/main ": plan.NewRequest("remote_remove", plan.Args{"name": "origin"}),
	} {
		if done := u.do(req); strings.Contains(fmt.Sprint(done.Preview.Title, done.Preview.Commands, u.space.Log.After(0)), "hunter2") {
			t.Error("the password is shown")
		}
		u.Expect(remotes, want)
		u.do(undo)
		u.Expect(remotes, listed)
		u.ExpectState("after the undo", before, u.State())
	}
	u.expectRefusal(plan.NewRequest("remote_add", plan.Args{"name": "origin", "url": "a"}), ops.ErrRemoteExists)
	u.expectRefusal(plan.NewRequest("remote_add", plan.Args{"name": "a b", "url": "a"}), ops.ErrBadRemoteName)
	u.expectRefusal(plan.NewRequest("remote_add", plan.Args{"name": "a", "url": "--upload-pack=x"}), git.ErrUnsafeValue)
}

func TestASubmoduleIsUpdatedOnlyIfNothingInItWouldBeLost(t *testing.T) {
	t.Parallel()
	inner, u := gittest.WithCommits(t, 2), open(gittest.WithCommits(t, 1))
	u.Sh("git -c protocol.file.allow=always submodule -q add '" + inner.Dir + "' lib; git commit -qm Lib")
	lib, update := u.At("lib"), plan.NewRequest("submodule_update", nil)
	u.expectRefusal(update, ops.ErrSubmodulesCurrent)
	lib.Sh("git switch -q --detach HEAD~; echo edit >1.txt")
	u.expectRefusal(update, ops.ErrSubmoduleEdited)
	lib.Sh("git -c user.name=A -c user.email=a@example.com commit -qam Mine")
	u.expectRefusal(update, ops.ErrSubmoduleOrphans)
	lib.Sh("git branch mine")
	u.do(update)
	u.Expect("git status -s", "")
	u.expectRefusal(undo, ops.ErrNothingToUndo)

	inside := open(lib)
	inside.do(plan.NewRequest("restore", plan.Args{"target": string(gittest.Must(inside.space.Points.Timeline())[0].ID)}))
	lib.Expect("git log -1 --format=%s", "Mine")
}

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

func TestEditingARemoteKeepsItsCredentialsAndReachesItsPushAddress(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.Sh(`git remote add origin https://me:hunter/2@example.com/old.git
		git config remote.origin.pushurl ssh://git@example.com/old.git; git config --add remote.origin.pushurl ../mirror`)
	const addresses = "git remote get-url origin; git remote get-url --push --all origin"
	edit := func(url string) plan.Request {
		return plan.NewRequest("remote_edit", plan.Args{"target": "origin", "name": "origin", "url": url})
	}
	before := u.Sh(addresses)

	done := u.do(edit("https://***@example.com/new.git").With("pushUrl", "ssh://git@example.com/new.git"))
	u.Expect(addresses, "https://me:hunter/2@example.com/new.git\nssh://git@example.com/new.git\n../mirror")
	if shown := fmt.Sprint(done.Preview.Commands, u.space.Log.After(0)); strings.Contains(shown, "hunter") {
		t.Errorf("the preview or the log has the password: %s", shown)
	}
	u.do(undo)
	u.Expect(addresses, before)

	u.expectRefusal(edit("https://***@example.org/old.git"), git.ErrMaskMoved)
	u.expectRefusal(edit("https://***@example.com/old.git"), ops.ErrNothingToDo)
	u.do(edit("").With("pushUrl", ""))
	u.Expect(addresses, "https://me:hunter/2@example.com/old.git\n../mirror")

	u.Sh("git config --unset remote.origin.pushurl; git config include.path more; git config -f .git/more remote.origin.pushurl ../far")
	u.expectRefusal(edit("").With("pushUrl", "../near"), ops.ErrAddressElsewhere)
}
