package sync_test

import (
	"fmt"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/sync"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestEachChangeToARemoteIsUndoneWithItsBranches(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	u := workspacetest.Open(mine)
	const remotes = "git remote -v | cut -f1 | uniq; git for-each-ref --format='%(refname) %(upstream)' | grep -v /HEAD"
	before := u.State()
	listed := u.Sh(remotes)
	for _, test := range []struct {
		request plan.Request
		want    string
	}{
		{
			plan.NewRequest("remote_add", plan.Args{"name": " fork ", "url": "https://me:hunter2@example.com/a.git"}),
			"fork\norigin\nrefs/heads/main refs/remotes/origin/main\nrefs/remotes/origin/main ",
		},
		{
			plan.NewRequest("remote_edit", plan.Args{"target": "origin", "name": "up", "url": "../moved"}),
			"up\nrefs/heads/main refs/remotes/up/main\nrefs/remotes/up/main ",
		},
		{
			plan.NewRequest("remote_remove", plan.Args{"name": "origin"}),
			"refs/heads/main ",
		},
	} {
		done := u.Do(test.request)
		if strings.Contains(fmt.Sprint(done.Preview.Title, done.Preview.Commands, u.Space.Log.After(0)), "hunter2") {
			t.Error("the password is shown")
		}
		u.Expect(remotes, test.want)
		u.Undo()
		u.Expect(remotes, listed)
		u.ExpectState("after the undo", before, u.State())
	}
	u.ExpectRefusal(plan.NewRequest("remote_add", plan.Args{"name": "origin", "url": "a"}), sync.ErrRemoteExists)
	u.ExpectRefusal(plan.NewRequest("remote_add", plan.Args{"name": "a b", "url": "a"}), sync.ErrBadRemoteName)
	u.ExpectRefusal(plan.NewRequest("remote_add", plan.Args{"name": "a", "url": "--upload-pack=x"}), git.ErrUnsafeValue)
}

func TestEditingARemoteKeepsItsCredentialsAndReachesItsPushAddress(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`git remote add origin https://me:hunter/2@example.com/old.git
		git config remote.origin.pushurl ssh://git@example.com/old.git; git config --add remote.origin.pushurl ../mirror`)
	const addresses = "git remote get-url origin; git remote get-url --push --all origin"
	edit := func(url string) plan.Request {
		return plan.NewRequest("remote_edit", plan.Args{"target": "origin", "name": "origin", "url": url})
	}
	before := u.Sh(addresses)

	done := u.Do(edit("https://***@example.com/new.git").With("pushUrl", "ssh://git@example.com/new.git"))
	u.Expect(addresses, "https://me:hunter/2@example.com/new.git\nssh://git@example.com/new.git\n../mirror")
	if shown := fmt.Sprint(done.Preview.Commands, u.Space.Log.After(0)); strings.Contains(shown, "hunter") {
		t.Errorf("the preview or the log has the password: %s", shown)
	}
	u.Undo()
	u.Expect(addresses, before)

	u.ExpectRefusal(edit("https://***@example.org/old.git"), git.ErrMaskMoved)
	u.ExpectRefusal(edit("https://***@example.com/old.git"), ops.ErrNothingToDo)
	u.Do(edit("").With("pushUrl", ""))
	u.Expect(addresses, "https://me:hunter/2@example.com/old.git\n../mirror")

	u.Sh("git config --unset remote.origin.pushurl; git config include.path more; git config -f .git/more remote.origin.pushurl ../far")
	u.ExpectRefusal(edit("").With("pushUrl", "../near"), sync.ErrAddressElsewhere)
}
