package undo_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
	"belay/backend/workspace/workspacetest"
)

func TestEachUndoGoesFurtherBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	first := u.State()
	u.Do(workspacetest.Commit("Edit", "count.txt"))
	second := u.State()
	u.Do(workspacetest.HardReset("HEAD~3"))

	u.Undo()
	u.ExpectState("after one undo", second, u.State())
	u.Undo()
	u.ExpectState("after two", first, u.State())
	u.ExpectRefusal(plan.NewRequest("undo", nil), undo.ErrNothingToUndo)
}

func TestUndoKeepsLaterWorkOnOtherFiles(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Do(workspacetest.HardReset("HEAD~1"))
	u.Sh("echo later >1.txt; echo staged >new.txt; git add new.txt; git branch later")
	if overwrites := u.Undo().Preview.Overwrites; len(overwrites) > 0 {
		t.Errorf("overwrites %q", overwrites)
	}
	u.Expect("git status --porcelain; cat 1.txt count.txt; git branch --list later", " M 1.txt\n M count.txt\nA  new.txt\nlater\nedit\n  later")
}

func TestUndoWarnsOfLaterWorkInItsWayAndSavesIt(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Do(workspacetest.HardReset("HEAD~1"))
	u.Sh("git commit -q --allow-empty -m later; echo later >count.txt")
	later := u.State()

	undone := u.Undo()
	if p := undone.Preview; !p.Destructive || p.Dropped != 1 || !slices.Equal(p.Overwrites, []git.Path{"count.txt"}) {
		t.Errorf("got %+v", p)
	}
	u.Do(workspacetest.UndoOf(undone))
	u.ExpectState("after undoing the undo", later, u.State())
}

func TestUndoNeverPutsOneBranchsFilesOnAnother(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Do(workspacetest.HardReset("HEAD~1"))
	u.Sh("git switch -qc elsewhere HEAD~1")
	u.ExpectRefusal(plan.NewRequest("undo", nil), restore.ErrOtherBranch)
	u.ExpectRefusal(plan.NewRequest("undo", plan.Args{"target": "../../HEAD"}), recovery.ErrUnknownPoint)
}

func TestAHugeIgnoredFileInTheWayIsSaved(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh("git rm -q 1.txt; git commit -qm Remove; echo 1.txt >.gitignore; truncate -s 51M 1.txt")
	u := workspacetest.Open(repo)
	u.Do(workspacetest.HardReset("HEAD~1"))
	u.Undo()
	u.Expect("wc -c <1.txt", "53477376")
}

func TestADanglingOrigHeadDoesNotBlockAnUndo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "stale-remote"))
	u.Do(workspacetest.HardReset("HEAD~1"))
	u.Undo()
	u.Expect("git log -1 --format=%s", "Write ours.txt")
}

func TestUndoNeverMovesABranchFromUnderItsFiles(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Do(plan.NewRequest("branch_create", plan.Args{"name": "topic"}))
	u.Sh("git switch -q topic")
	u.ExpectRefusal(plan.NewRequest("undo", nil), recovery.ErrCheckedOut)
}

func TestUndoIsNamedForAllThatItTakesBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "pick three")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.CheckRun(plan.NewRequest("continue", nil))
	undone := u.Undo()
	u.ExpectSentence(undone.Preview.Title, "Undo: Your steps in the rebase")
	redone := u.Do(workspacetest.UndoOf(undone))
	u.ExpectSentence(redone.Preview.Title, "Redo: Your steps in the rebase")
	u.ExpectSentence(u.Propose(workspacetest.UndoOf(redone)).Preview.Title, "Undo: Your steps in the rebase")
}

func TestUndoingAMergeDropsNoCommitThatABranchStillHas(t *testing.T) {
	t.Parallel()
	for diverge, dropped := range map[string]int{"true": 0, "git commit -q --allow-empty -m Main": 1} {
		u := workspacetest.Open(gittest.WithCommits(t, 1))
		u.Sh("git switch -qc topic; touch t; git add t; git commit -qm Topic; git switch -q main; " + diverge)
		u.Do(plan.NewRequest("merge", plan.Args{"target": "topic"}))
		proposed := u.Propose(plan.NewRequest("undo", nil))
		u.ExpectNote(proposed.Preview, "1 commit leaves main, and stays on another branch.")
		i := slices.IndexFunc(proposed.Preview.Before, func(row plan.GraphRow) bool { return row.Commit.Subject == "Topic" })
		if proposed.Preview.Dropped != dropped || proposed.Preview.Before[i].Fate != "" {
			t.Errorf("got %+v", proposed.Preview)
		}
	}
}

func TestAnOperationThatEndedElsewhereIsNotUndoneOnAnotherBranch(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "diverged-conflict"))
	u.CheckRun(plan.NewRequest("sync_merge", nil))
	u.Sh("git commit -qam Markers; git switch -q other")
	u.CatchUp()
	u.ExpectRefusal(plan.NewRequest("undo", nil), restore.ErrOtherBranch)
}
