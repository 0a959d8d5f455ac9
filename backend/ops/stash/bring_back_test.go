package stash_test

import (
	"testing"

	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestWorkWaitsVisiblyWhenTheOperationEndsInATerminal(t *testing.T) {
	t.Parallel()
	u := workspacetest.Conflicting(t)
	before, work := u.State(), u.Sh(workspacetest.ShowUncommitted)
	stopped := u.CheckRun(plan.NewRequest("sync_rebase", nil))
	u.Sh("git checkout --theirs notes.txt; git add notes.txt; git rebase --continue")
	if err := u.Pipeline.CatchUp(t.Context()); err != nil {
		t.Fatal(err)
	}
	u.ExpectStatus(stopped, plan.Completed)
	if now := u.Situation(); now.Stop != nil || len(now.SetAside[0].Files) != 4 {
		t.Fatalf("got %+v", now)
	}
	u.Do(plan.NewRequest("bring_back", nil))
	u.Expect(workspacetest.ShowUncommitted, work)
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}
