package sync_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestOnlyOtherPeoplesCommitsAreWarnedOfAfterARewrite(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh(workspacetest.CommitFile("one") + workspacetest.CommitFile("two") + "git push -q; git reset -q --soft HEAD~2; git commit -qm Both --date=@1000000000")
	u := workspacetest.Open(mine)
	isRewritten := func() bool { return gittest.Must(u.Space.Repo.Sync(t.Context(), "")).IsRewritten }
	overwrite := plan.NewRequest("sync_local", nil)
	if preview := u.Propose(overwrite).Preview; !isRewritten() || preview.Dropped != 0 || preview.Rewritten != 2 {
		t.Errorf("got %+v", preview)
	}

	// The same person, on another computer.
	theirs.Sh("git pull -q; " + workspacetest.CommitFile("elsewhere") + "git push -q")
	u.Fetch()
	u.ExpectNote(u.Propose(overwrite).Preview, "1 commit is removed from origin/main, for everyone who uses it.")
	if isRewritten() {
		t.Error("it is still taken for a rewrite")
	}
}

func TestABranchStartedFromMainFollowsItselfOncePublished(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh("git switch -qc topic origin/main; " + workspacetest.CommitFile("own"))
	u := workspacetest.Open(mine)
	u.ExpectError(u.CheckRoundTrip(plan.NewRequest("sync", nil)), nil)
	u.Expect("git rev-parse --abbrev-ref @{upstream}", "origin/topic")
}
