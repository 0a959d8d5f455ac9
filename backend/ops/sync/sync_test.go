package sync_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/sync"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

const remoteSubjects = "git -C ../origin.git log --format=%s -2"

var nextStep = plan.NewRequest("sync", nil)

func TestSyncTakesTheNextSensibleStep(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	u := workspacetest.Open(mine)
	u.ExpectSyncStep(git.Fetch)
	u.ExpectRefusal(nextStep, sync.ErrInSync)

	theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q")
	u.Fetch()
	u.ExpectSyncStep(git.Pull)
	u.Write("count.txt", "edit\n")
	if err := u.CheckRoundTrip(nextStep); err != nil {
		t.Fatal(err)
	}

	u.Sh(workspacetest.CommitFile("mine"))
	u.ExpectSyncStep(git.Push)
	u.Do(nextStep)
	u.Expect(remoteSubjects, "mine\ntheirs")
	u.Undo()
	u.Expect(remoteSubjects, "theirs\nCommit 2")
	u.Expect("git log -1 --format=%s; cat count.txt", "mine\nedit")
}

func TestEachWayOutOfADivergence(t *testing.T) {
	t.Parallel()
	for _, action := range []plan.Action{"sync_merge", "sync_rebase", "sync_remote"} {
		u := workspacetest.Open(gittest.Awkward(t, "diverged"))
		u.Sh("echo edit >>README.md; git add README.md")
		u.ExpectSyncStep(git.Diverged)
		u.ExpectRefusal(nextStep, sync.ErrDiverged)
		if err := u.CheckRoundTrip(plan.NewRequest(action, nil)); err != nil {
			t.Fatal(err)
		}
		u.Expect("git rev-list --count HEAD..origin/main; git status --porcelain", "0\nM  README.md")
	}
}

func TestAForkPullsFromOneRemoteAndPushesToAnother(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh("git clone -q --bare ../origin.git ../fork.git; git remote add fork ../fork.git; git config remote.pushDefault fork")
	theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q")
	u := workspacetest.Open(mine)
	u.Fetch()
	u.Do(nextStep)
	u.Sh(workspacetest.CommitFile("mine"))
	u.Do(nextStep)
	u.Expect("git -C ../fork.git log --format=%s -2; "+remoteSubjects, "mine\ntheirs\ntheirs\nCommit 2")
	u.Expect("git rev-parse --abbrev-ref @{u}", "origin/main")

	u.Sh("git config --unset remote.pushDefault; git remote rename origin upstream; git switch -qc topic")
	u.ExpectRefusal(nextStep, sync.ErrChooseRemote)
	u.Do(plan.NewRequest("push", plan.Args{"remote": "fork"}))
	u.Expect("git rev-parse --abbrev-ref @{u}", "fork/topic")
}
