package workspace_test

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestAStalePlanDoesNothing(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]string{
		"a new commit":                    "git commit -q --allow-empty -m later",
		"another branch at the same spot": "git switch -qc elsewhere",
		"the target moved":                "git branch -f target HEAD~1",
		"the target is gone":              "git branch -D target",
		"an edit of the same size":        "touch -r count.txt .git/time; echo tide >count.txt; touch -r .git/time count.txt",
		"another file edited":             "echo more >>1.txt",
		"the edit staged":                 "git add count.txt",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Edited(t)
			u.Sh("git branch target HEAD~2")
			proposed := u.Propose(workspacetest.HardReset("target"))
			u.Sh(meanwhile)
			u.ExpectNotRun(proposed, plan.Stale)
		})
	}
}

func TestUnrelatedWorkDoesNotMakeAPlanStale(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	proposed := u.Propose(workspacetest.HardReset("HEAD~1"))
	u.Sh("echo new >untracked.txt; git branch unrelated; touch 1.txt; git status")
	u.Approve(proposed, plan.Completed)
	u.Expect("cat untracked.txt count.txt", "new\n2")
}

func TestAnExpiredPlanDoesNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		u := workspacetest.Edited(t)
		proposed := u.Propose(workspacetest.HardReset("HEAD~1"))
		time.Sleep(plan.Lifetime)
		u.ExpectNotRun(proposed, plan.Expired)
	})
}

func TestADeclinedPlanDoesNothing(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	proposed := u.Propose(workspacetest.HardReset("HEAD~1"))
	gittest.Must(u.Space.Plans.Decline(proposed.ID, ""))
	u.ExpectNotRun(proposed, plan.Declined)
}

func TestLeavingARepositoryMakesItsPlansStale(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	proposed := u.Propose(workspacetest.HardReset("HEAD~1"))
	u.Space.Close()
	u.ExpectNotRun(proposed, plan.Stale)
}

func TestAPlanRunsOnceEvenIfItsStateReturns(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	proposed := u.Propose(workspacetest.HardReset("HEAD~1"))
	var approvals sync.WaitGroup
	for range 4 {
		approvals.Go(func() { _, _ = u.Pipeline.Approve(t.Context(), proposed.ID, true) })
	}
	approvals.Wait()
	u.Expect("git reflog | grep -c reset:", "1")
	u.Undo()
	u.ExpectNotRun(proposed, plan.Completed)
}

func TestADestructivePlanNeedsItsBoxTicked(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	before := u.State()
	waiting := gittest.Must(u.Pipeline.Perform(t.Context(), workspacetest.HardReset("HEAD~1")))
	if _, err := u.Pipeline.Approve(t.Context(), waiting.ID, false); !errors.Is(err, workspace.ErrNotAcknowledged) {
		t.Errorf("got %v", err)
	}
	u.ExpectState("with the box unticked", before, u.State())
	u.Approve(waiting, plan.Completed)
}

func TestNothingRunsWithoutARecoveryPoint(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("mkdir .git/belay; touch .git/belay/points")
	before := u.State()
	failed := u.Approve(u.Propose(workspacetest.HardReset("HEAD~1")), plan.Failed)
	if !errors.Is(failed.Result.Error, recovery.ErrNotSaved) {
		t.Errorf("got %v", failed.Result.Error)
	}
	u.ExpectState("with no point saved", before, u.State())
}
