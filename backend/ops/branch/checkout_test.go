package branch_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestASwitchWithEditsKeepsThemAndAnOlderStashEvenIfItFails(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "stashes"))
	u.Sh("echo mine >>src/app.txt; git config filter.broken.smudge false; git config filter.broken.required true")
	u.Sh("git config filter.broken.clean cat; mkdir -p .git/info; echo 'other.txt filter=broken' >.git/info/attributes")
	before := u.State()
	proposed := u.Propose(plan.NewRequest("checkout", plan.Args{"target": "other"}))
	failed := gittest.Must(u.Pipeline.Approve(t.Context(), proposed.ID, true))
	if failed.Result.Error == nil {
		t.Fatalf("got %+v", failed)
	}
	u.Expect("git stash list | wc -l; grep mine src/app.txt", "2\nmine")
	if _, err := u.Pipeline.Preview(t.Context(), plan.FromUser, plan.NewRequest("undo", nil)); err == nil {
		u.Undo()
	}
	u.ExpectState("after the failure", before, u.State())
}

func TestACleanSwitchNeedsNoApproval(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "stashes"))
	u.Sh("echo edit >>README.md")
	if done := gittest.Must(u.Pipeline.Perform(t.Context(), plan.NewRequest("checkout", plan.Args{"target": "other"}))); done.Status != plan.Completed {
		t.Errorf("got %+v", done)
	}
	u.Expect("git status --porcelain --branch", "## other\n M README.md")
}

func TestCheckingOutARemoteBranchFollowsIt(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{"other", "origin/other", "refs/remotes/origin/other"} {
		u := workspacetest.Open(gittest.Awkward(t, "diverged"))
		u.Sh("git branch -qD other")
		if err := u.CheckRoundTrip(plan.NewRequest("checkout", plan.Args{"target": typed})); err != nil {
			t.Fatal(err)
		}
		u.Expect("git status --porcelain --branch", "## other...origin/other")
	}
}
