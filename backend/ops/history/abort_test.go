package history_test

import (
	"errors"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestSigningThatFailsInMidRebaseLeavesAStopThatCanBeAborted(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "diverged"))
	u.Sh("echo edit >>README.md; git config commit.gpgSign true; git config gpg.program false")
	files, stopped := u.Files(), u.Approve(u.Propose(plan.NewRequest("sync_rebase", nil)), plan.NeedsAttention)
	if !errors.Is(stopped.Result.Error, git.ErrSigningFailed) || u.Situation().Stop.Kind != "rebase" {
		t.Errorf("got %#v", stopped.Result.Error)
	}
	u.Do(plan.NewRequest("abort", nil))
	u.ExpectStatus(stopped, plan.Cancelled)
	u.ExpectState("after the abort", files, u.Files())
}

func TestAStopInALinkedWorktreeIsItsOwn(t *testing.T) {
	t.Parallel()
	main := workspacetest.Open(gittest.Awkward(t, "diverged-conflict"))
	main.Sh("git worktree add -q -b side ../side; cd ../side; git rebase origin/main || true")
	side := workspacetest.Open(main.At("../side"))
	if stop := side.Situation().Stop; stop.Theirs.Name != "side" || stop.Ours.Name != "origin/main" || stop.Step != 2 || main.Situation().Stop != nil {
		t.Errorf("got %+v", stop)
	}
	if err := side.CheckRoundTrip(plan.NewRequest("abort", nil)); err != nil {
		t.Error(err)
	}
}
