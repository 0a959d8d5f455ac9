package workspace_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
)

func TestEachUndoGoesFurtherBack(t *testing.T) {
	t.Parallel()
	u := edited(t)
	first := u.State()
	u.do(commit("Edit", "count.txt"))
	second := u.State()
	u.do(hardReset("HEAD~3"))

	u.do(undo)
	u.ExpectState("after one undo", second, u.State())
	u.do(undo)
	u.ExpectState("after two", first, u.State())
	u.expectRefusal(undo, ops.ErrNothingToUndo)
}

func TestUndoKeepsLaterWorkOnOtherFiles(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.do(hardReset("HEAD~1"))
	u.Sh("echo later >1.txt; echo staged >new.txt; git add new.txt; git branch later")
	if overwrites := u.do(undo).Preview.Overwrites; len(overwrites) > 0 {
		t.Errorf("overwrites %q", overwrites)
	}
	u.Expect("git status --porcelain; cat 1.txt count.txt; git branch --list later", " M 1.txt\n M count.txt\nA  new.txt\nlater\nedit\n  later")
}

func TestUndoWarnsOfLaterWorkInItsWayAndSavesIt(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.do(hardReset("HEAD~1"))
	u.Sh("git commit -q --allow-empty -m later; echo later >count.txt")
	later := u.State()

	undone := u.do(undo)
	if p := undone.Preview; !p.Destructive || p.Dropped != 1 || !slices.Equal(p.Overwrites, []git.Path{"count.txt"}) {
		t.Errorf("got %+v", p)
	}
	u.do(undoOf(undone))
	u.ExpectState("after undoing the undo", later, u.State())
}

func TestUndoNeverPutsOneBranchsFilesOnAnother(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.do(hardReset("HEAD~1"))
	u.Sh("git switch -qc elsewhere HEAD~1")
	u.expectRefusal(undo, recovery.ErrOtherBranch)
	u.expectRefusal(plan.NewRequest("undo", plan.Args{"target": "../../HEAD"}), recovery.ErrUnknownPoint)
}

func TestAHugeIgnoredFileInTheWayIsSaved(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh("git rm -q 1.txt; git commit -qm Remove; echo 1.txt >.gitignore; truncate -s 51M 1.txt")
	u := open(repo)
	u.do(hardReset("HEAD~1"))
	u.do(undo)
	u.Expect("wc -c <1.txt", "53477376")
}

func TestADanglingOrigHeadDoesNotBlockAnUndo(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "stale-remote"))
	u.do(hardReset("HEAD~1"))
	u.do(undo)
	u.Expect("git log -1 --format=%s", "Write ours.txt")
}

func TestRecoveryPointsAreHiddenAndPrivate(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Write(".env", "KEY=only-here\n")
	u.do(hardReset("HEAD~1"))

	u.Expect("git log --all --format=%s; git stash list", "Commit 2\nCommit 1")
	u.Expect("ls -ld .git/belay | cut -c1-10", "drwx------")
	u.Expect(`git init -q --bare .git/mirror; git push -q --mirror .git/mirror
		for repository in .git .git/mirror; do
			git --git-dir $repository cat-file --batch-all-objects --batch | grep -ac -e only-here -e '^edit' || true
		done`, "0\n0")
}
