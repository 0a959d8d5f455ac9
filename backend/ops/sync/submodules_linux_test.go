package sync_test

import (
	"context"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/recovery"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestOtherOperationsRunWhileASubmoduleAsksForAPassword(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	workspacetest.AddSubmodules(mine, "a b")
	workspacetest.ServeWithPassword(t, mine)
	asking, goOn := make(chan struct{}, 10), make(chan struct{})
	p := workspacetest.NewPerson()
	u := workspacetest.OpenWith(mine, workspace.Options{Ask: func(ctx context.Context, question askpass.Question) (string, bool) {
		asking <- struct{}{}
		<-goOn
		return p.Ask(ctx, question)
	}})
	updated := u.ApproveInBackground(t.Context(), u.Propose(plan.NewRequest("submodule_update", nil)))
	gittest.Receive(t, "the question", asking)

	u.CatchUp()
	if latest := gittest.Must(u.Space.Points.Journal.Latest()); latest.Outcome == recovery.Interrupted {
		t.Error("the update is taken for a crash")
	}
	u.Sh("touch mine; git update-index --cacheinfo 160000,$(git rev-parse HEAD~2),b")
	expectEnd(u, u.ApproveInBackground(t.Context(), u.Propose(workspacetest.Commit("mine", "mine"))), plan.Completed)
	close(goOn)

	// The second now has another commit recorded than the one that was previewed.
	u.ExpectError(expectEnd(u, updated, plan.Failed).Result.Error, recovery.ErrChangedMeanwhile)
	u.Expect("cat a/count.txt; ls b; git log -1 --format=%s", "2\nmine")
}
