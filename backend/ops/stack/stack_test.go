package stack_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/ops/stack"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// published has the stack on a server, and a colleague with a clone.
func published(t *testing.T) (workspacetest.User, gittest.Repo) {
	t.Helper()
	mine, theirs := workspacetest.Team(t)
	mine.Sh(workspacetest.MakeStack + "git push -qu origin model api ui")
	theirs.Sh("git fetch -q")
	return workspacetest.Open(mine), theirs
}

var restack = stack.Restack.Request(stack.Args{})

const showAboveMain = "git log --format='%s%d' --decorate-refs=refs/heads origin/main..ui | xargs; git rev-list --count ui..origin/main"

// squashModel also changes the squashed lines, so that picking them again would conflict.
const squashModel = "git merge -q --squash origin/model; git commit -qm Squashed; echo later >model1; git commit -qam Later; git push -q"

func TestAStackMovesOntoMain(t *testing.T) {
	t.Parallel()
	u, theirs := published(t)
	theirs.Sh(workspacetest.CommitFile("news") + "git push -q")
	u.Sh("git fetch -q; git switch -q api; echo mine >>1.txt")
	u.ExpectError(u.CheckRoundTrip(restack), nil)
	u.Expect(showAboveMain, "ui2 (ui) ui1 api2 (api) api1 model2 (model) model1\n0")
	u.ExpectRefusal(restack, stack.ErrStackInPlace)
}

func TestAStackMovesOntoMainAfterItsLowestBranchWasSquashed(t *testing.T) {
	t.Parallel()
	for _, then := range []string{"true", "git branch -qD model"} {
		u, theirs := published(t)
		theirs.Sh(squashModel)
		u.Sh("git fetch -q; " + then)
		u.Do(restack)
		u.Expect(showAboveMain+"; cat model1", "ui2 (ui) ui1 api2 (api) api1\n0\nlater")
	}
}

func TestARestackMendsAStackThatWasAmendedInATerminal(t *testing.T) {
	t.Parallel()
	u, _ := published(t)
	u.Sh("git switch -q model; echo mended >model2; git commit -qa --amend --no-edit")
	u.Do(restack)
	u.Expect(showAboveMain+"; git show ui:model2", "ui2 (ui) ui1 api2 (api) api1 model2 (model) model1\n0\nmended")
}

func TestARestackThatConflictsPausesAndIsAbortedWhole(t *testing.T) {
	t.Parallel()
	u, theirs := published(t)
	theirs.Sh("echo theirs >api1; git add api1; git commit -qm Theirs; git push -q")
	u.Sh("git fetch -q; echo mine >>1.txt")
	before := u.State()
	u.Approve(u.Propose(restack), plan.NeedsAttention)
	u.Do(plan.NewRequest("abort", nil))
	u.ExpectState("after the abort", before, u.State())

	u.Approve(u.Propose(restack), plan.NeedsAttention)
	u.CheckRun(workspacetest.Resolve("api1", "theirs"))
	u.Do(plan.NewRequest("continue", nil))
	u.Expect(showAboveMain+"; git status -sb | cut -c1-8", "ui2 (ui) ui1 api2 (api) api1 model2 (model) model1\n0\n## ui...\n M 1.txt")
}

func TestARestackIsRefusedWhileAnotherWorktreeIsOnABranch(t *testing.T) {
	t.Parallel()
	u, theirs := published(t)
	theirs.Sh(workspacetest.CommitFile("news") + "git push -q")
	u.Sh("git fetch -q; git worktree add -q ../beside api")
	u.ExpectRefusal(restack, recovery.ErrCheckedOut)
	u.ExpectRefusal(restack.With("target", "main"), stack.ErrNoStack)
}

func TestAStackIsPushedWithALeaseForEachBranch(t *testing.T) {
	t.Parallel()
	u, theirs := published(t)
	theirs.Sh(squashModel)
	u.Sh("git fetch -q")
	u.Do(restack)
	push := plan.NewRequest("stack_push", nil)
	proposed := u.Propose(push)
	// Each loses the two squashed commits, which are another author's.
	if preview := proposed.Preview; len(preview.RemoteEffects) != 2 || preview.Dropped != 4 || !preview.Destructive {
		t.Fatalf("got %+v", preview)
	}

	theirs.Sh("git switch -q ui; " + workspacetest.CommitFile("theirs") + "git push -q")
	u.Approve(proposed, plan.Failed)
	u.Expect("git -C ../origin.git log -1 --format=%s ui", "theirs")

	u.Fetch()
	again := u.Propose(push)
	u.ExpectNote(again.Preview, "3 commits are removed from origin/ui, for everyone who uses it.")
	u.Approve(again, plan.Completed)
	u.Expect("git -C ../origin.git rev-parse api ui", u.Sh("git rev-parse api ui"))
	u.ExpectRefusal(push, stack.ErrStackPushed)
}

func TestARestackIsRefusedWhereItWouldTakeTheWrongCommits(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]error{
		"git switch -q main; git merge -q --squash model; git commit -qm Squashed; git switch -q ui": stack.ErrTrunkDiverged,
		"git merge -q origin/main -m Merge": history.ErrMergeAbove,
	} {
		u, theirs := published(t)
		theirs.Sh(workspacetest.CommitFile("news") + "git push -q")
		u.Sh("git fetch -q; " + script)
		u.ExpectRefusal(restack, want)
	}
}

func TestARestackNamesACommitThatWasDroppedBelowAndLeavesABackup(t *testing.T) {
	t.Parallel()
	u, _ := published(t)
	u.Sh("git branch a-backup ui; git switch -q model; git rebase -q --onto HEAD~2 HEAD~")
	done := u.Do(restack)
	u.ExpectNote(done.Preview, "api loses “model1”, which model no longer has.")
	u.Expect(showAboveMain+"; git rev-parse a-backup", "ui2 (ui) ui1 api2 (api) api1 model2 (model)\n0\n"+u.Sh("git rev-parse origin/ui"))
}

func TestAStackIsNeverPushedOverAnotherBranch(t *testing.T) {
	t.Parallel()
	u, _ := published(t)
	u.Sh("git config push.default upstream; git branch -qu origin/main model; " + workspacetest.CommitFile("more"))
	done := u.Do(plan.NewRequest("stack_push", nil))
	u.ExpectNoteContaining(done.Preview, "model is not pushed")
	u.Expect("git -C ../origin.git rev-parse main ui", u.Sh("git rev-parse main ui"))
}
