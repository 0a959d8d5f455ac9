package history_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAFailedSkipKeepsWhatWasToFollow(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.CheckRun(u.RewriteRequest("drop two", "reword three New", "fixup four", "pick five"))
	u.Sh("touch .git/index.lock")
	if failed := gittest.Must(u.Pipeline.Approve(t.Context(), u.Propose(skip).ID, true)); failed.Result.Error == nil {
		t.Fatal("it did not fail")
	}
	u.Sh("rm .git/index.lock")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.CheckRun(goOn)
	u.Expect(subjects, "five|New|one")
}

func TestSkippingTheLastOfSeveralFixupsKeepsTheMessage(t *testing.T) {
	t.Parallel()
	for verb, want := range map[string]string{"fixup": "four|one|", "squash": "four\n\nfive|one|"} {
		u := workspacetest.Stacked(t)
		u.RebaseInTerminal("", "pick four", verb+" five", verb+" three")
		if subject := u.Situation().Stop.Ours.Subject; subject != "four" {
			t.Errorf("the left side is %q", subject)
		}
		u.CheckRun(skip)
		u.Expect(messages, want)
	}
}

func TestSkipDropsOneCommit(t *testing.T) {
	t.Parallel()
	u := workspacetest.Conflicting(t)
	work := u.Sh(workspacetest.ShowUncommitted)
	u.CheckRun(plan.NewRequest("sync_rebase", nil))
	u.CheckRun(plan.NewRequest("skip", nil))
	u.Expect("git log -2 --format=%s", "Write ours.txt\nEdit notes upstream")
	u.Expect(workspacetest.ShowUncommitted, work)
}
