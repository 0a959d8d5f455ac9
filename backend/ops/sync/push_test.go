package sync_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAnOverwrittenRemoteComesBackAfterItsCommitsAreCollected(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q")
	mine.Sh(workspacetest.CommitFile("mine") + "git fetch -q; rm -f .git/FETCH_HEAD")
	u := workspacetest.Open(mine)
	u.ExpectNoteContaining(u.Do(plan.NewRequest("sync_local", nil)).Preview, "1 commit is removed from origin/main")
	u.Expect(remoteSubjects, "mine\nCommit 2")
	u.CollectGarbage()
	u.At("../origin.git").CollectGarbage()
	u.Undo()
	u.Expect(remoteSubjects, "theirs\nCommit 2")
}

func TestPublishingSetsTheUpstreamAndUndoTakesBothBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "upstream-gone"))
	u.ExpectSyncStep(git.Publish)
	u.Do(nextStep)
	u.ExpectSyncStep(git.Fetch)

	u.Sh("git switch -q --track -c topic origin/main; " + workspacetest.CommitFile(".env"))
	u.ExpectPaths("secrets", u.Do(nextStep).Preview.Secrets, ".env")
	u.Expect("git rev-list --count origin/main..origin/topic", "1")

	u.Sh("git switch -qc fresh")
	before := u.State()
	u.Do(nextStep)
	u.Expect("git rev-parse --abbrev-ref @{u}", "origin/fresh")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
	u.Expect("git ls-remote origin fresh", "")
}

func TestOtherOperationsRunWhileAPushIsUnderWay(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh(workspacetest.CommitFile("first") + "touch second")
	mine.Hook("pre-push", workspacetest.WaitForGoOn)
	u := workspacetest.Open(mine)
	proposed := u.Propose(nextStep)
	pushed := make(chan plan.Plan)
	go func() { pushed <- gittest.Must(u.Pipeline.Approve(t.Context(), proposed.ID, false)) }()
	u.AwaitFile(".git/waiting")
	u.Do(workspacetest.Commit("second", "second"))
	u.Write(".git/go-on", "")

	u.Do(workspacetest.UndoOf(gittest.Receive(t, "the end of the push", pushed)))
	u.Expect("git log -1 --format=%s; "+remoteSubjects, "second\nCommit 2\nCommit 1")
}
