package workspace_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/workspace"
)

// team returns the user's clone and a colleague's, with their origin in ../origin.git.
func team(t *testing.T) (mine, theirs gittest.Repo) {
	t.Helper()
	seed := gittest.WithCommits(t, 2)
	seed.Sh(`git clone -q --bare . origin.git
		for clone in mine theirs; do
			git clone -q origin.git $clone -c maintenance.auto=false -c user.name='Test User' -c user.email=test@example.com
		done`)
	return seed.At("mine"), seed.At("theirs")
}

func commitFile(name string) string {
	return "echo " + name + " >" + name + "; git add " + name + "; git commit -qm " + name + ";"
}

const remoteSubjects = "git -C ../origin.git log --format=%s -2"

func (u user) fetch() { u.expectError(u.space.Network.Fetch(u.T.Context(), workspace.AllRemotes), nil) }

func (u user) expectStep(want git.SyncStep) {
	u.T.Helper()
	if got := gittest.Must(u.space.Repo.Sync(u.T.Context(), "")); got.Step != want {
		u.T.Fatalf("got %+v, want %s", got, want)
	}
}

var nextStep = plan.NewRequest("sync", nil)

func TestSyncTakesTheNextSensibleStep(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	u := open(mine)
	u.expectStep(git.Fetch)
	u.expectRefusal(nextStep, ops.ErrInSync)

	theirs.Sh(commitFile("theirs") + "git push -q")
	u.fetch()
	u.expectStep(git.Pull)
	u.Write("count.txt", "edit\n")
	if err := u.checkRoundTrip(nextStep); err != nil {
		t.Fatal(err)
	}

	u.Sh(commitFile("mine"))
	u.expectStep(git.Push)
	u.do(nextStep)
	u.Expect(remoteSubjects, "mine\ntheirs")
	u.do(undo)
	u.Expect(remoteSubjects, "theirs\nCommit 2")
	u.Expect("git log -1 --format=%s; cat count.txt", "mine\nedit")
}

func TestEachWayOutOfADivergence(t *testing.T) {
	t.Parallel()
	for _, action := range []plan.Action{"sync_merge", "sync_rebase", "sync_remote"} {
		u := open(gittest.Awkward(t, "diverged"))
		u.Sh("echo edit >>README.md; git add README.md")
		u.expectStep(git.Diverged)
		u.expectRefusal(nextStep, ops.ErrDiverged)
		if err := u.checkRoundTrip(plan.NewRequest(action, nil)); err != nil {
			t.Fatal(err)
		}
		u.Expect("git rev-list --count HEAD..origin/main; git status --porcelain", "0\nM  README.md")
	}
}

func TestAnOverwrittenRemoteComesBackAfterItsCommitsAreCollected(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	theirs.Sh(commitFile("theirs") + "git push -q")
	mine.Sh(commitFile("mine") + "git fetch -q; rm -f .git/FETCH_HEAD")
	u := open(mine)
	u.expectNote(u.do(plan.NewRequest("sync_local", nil)).Preview, "1 commit is removed from origin/main")
	u.Expect(remoteSubjects, "mine\nCommit 2")
	u.CollectGarbage()
	u.At("../origin.git").CollectGarbage()
	u.do(undo)
	u.Expect(remoteSubjects, "theirs\nCommit 2")
}

func TestPublishingSetsTheUpstreamAndUndoTakesBothBack(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "upstream-gone"))
	u.expectStep(git.Publish)
	u.do(nextStep)
	u.expectStep(git.Fetch)

	u.Sh("git switch -q --track -c topic origin/main; " + commitFile(".env"))
	u.expectPaths("secrets", u.do(nextStep).Preview.Secrets, ".env")
	u.Expect("git rev-list --count origin/main..origin/topic", "1")

	u.Sh("git switch -qc fresh")
	before := u.State()
	u.do(nextStep)
	u.Expect("git rev-parse --abbrev-ref @{u}", "origin/fresh")
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
	u.Expect("git ls-remote origin fresh", "")
}

func TestAForkPullsFromOneRemoteAndPushesToAnother(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	mine.Sh("git clone -q --bare ../origin.git ../fork.git; git remote add fork ../fork.git; git config remote.pushDefault fork")
	theirs.Sh(commitFile("theirs") + "git push -q")
	u := open(mine)
	u.fetch()
	u.do(nextStep)
	u.Sh(commitFile("mine"))
	u.do(nextStep)
	u.Expect("git -C ../fork.git log --format=%s -2; "+remoteSubjects, "mine\ntheirs\ntheirs\nCommit 2")
	u.Expect("git rev-parse --abbrev-ref @{u}", "origin/main")

	u.Sh("git config --unset remote.pushDefault; git remote rename origin upstream; git switch -qc topic")
	u.expectRefusal(nextStep, ops.ErrChooseRemote)
	u.do(plan.NewRequest("push", plan.Args{"remote": "fork"}))
	u.Expect("git rev-parse --abbrev-ref @{u}", "fork/topic")
}

func TestUndoingATagPushNeverDeletesATagThatWasThereBefore(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	mine.Sh("git tag shared; git tag -am New new; git tag clash")
	theirs.Sh("git tag shared; git tag clash HEAD~1; git push -q --tags")
	u := open(mine)
	u.do(plan.NewRequest("tag_push", plan.Args{"target": "new"}))
	u.do(plan.NewRequest("tag_push", plan.Args{"target": "shared"}))
	u.expectError(u.approve(u.propose(plan.NewRequest("tag_push", plan.Args{"target": "clash"})), plan.Failed).Result.Error, write.ErrPushRejected)
	u.do(undo)
	u.Expect("git -C ../origin.git tag", "clash\nshared")
}

func TestAFetchOnlyFetches(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	theirs.Sh(commitFile("theirs") + "git push -q origin main main:local")
	mine.Sh(`git branch local; git tag mine; git config fetch.prune true; git config fetch.pruneTags true
		git config --add remote.origin.fetch +refs/heads/local:refs/heads/local`)
	mine.Hook("reference-transaction", "touch hook-ran")
	u := open(mine)
	before := u.Sh("git for-each-ref refs/heads refs/tags")

	proposed := gittest.Must(u.space.Host(plan.Proposer{Origin: plan.FromAssistant}).Propose(t.Context(), nextStep))
	if proposed.Preview.Added != 1 {
		t.Errorf("got %+v", proposed.Preview)
	}
	u.Expect("git for-each-ref refs/heads refs/tags; git status --porcelain", before)
	u.fetch()
	u.Expect("git for-each-ref refs/heads refs/tags", before)
}

func TestAnAgentCannotFloodAServer(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		mine, _ := team(t)
		u := open(mine)
		fetch := func() { u.expectError(u.space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), nil) }
		start := time.Now()
		fetch()
		var agents sync.WaitGroup
		for range 5 {
			agents.Go(fetch)
		}
		agents.Wait()
		if fetches := u.space.Log.After(0); len(fetches) != 2 || time.Since(start) != 2*time.Second {
			t.Errorf("got %+v after %v", fetches, time.Since(start))
		}
	})
}

func TestOtherOperationsRunWhileAPushIsUnderWay(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	mine.Sh(commitFile("first") + "touch second")
	mine.Hook("pre-push", "touch .git/pushing; until [ -e .git/go-on ]; do sleep 0.02; done")
	u := open(mine)
	proposed, pushed := u.propose(nextStep), make(chan plan.Plan)
	go func() { pushed <- gittest.Must(u.Approve(t.Context(), proposed.ID, false)) }()
	u.AwaitFile(".git/pushing")
	u.do(commit("second", "second"))
	u.Write(".git/go-on", "")

	u.do(undoOf(gittest.Receive(t, "the end of the push", pushed)))
	u.Expect("git log -1 --format=%s; "+remoteSubjects, "second\nCommit 2\nCommit 1")
}
