package restore_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
	"belay/backend/workspace/workspacetest"
)

func TestRestoreUndoesAShellsDamage(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"mixed-staging", "stashes", "mid-rebase", "mid-merge", "line-endings", "odd-names", "diverged", "hidden-edits"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.Awkward(t, name))
			before, point := u.State(), u.SavePoint("")
			u.Sh(`git rebase --quit || true; git checkout -qf --detach other || true; git clean -qfd; git stash clear
				git branch -D main || true; mkdir -p made/since; touch made/since/file`)
			u.CollectGarbage()
			u.Tidy(recovery.Retention{})
			u.Do(workspacetest.Restore(point))
			u.ExpectState("after the restore", before, u.State())
			u.Sh("git fsck --connectivity-only --no-dangling")
		})
	}
}

func TestRestoreLeavesWhatItMust(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh(`echo then >.gitignore; mkdir -p .git/info; echo private >.git/info/exclude; echo a | tee then private
		truncate -s 51M huge; git branch moved; git branch elsewhere`)
	point := u.SavePoint("")
	u.Sh(`echo now >.gitignore; : >.git/info/exclude; echo b >now; git init -q nested; git branch newer; git branch -f moved HEAD~1
		git worktree add -q tree elsewhere; git -C tree commit -q --allow-empty -m There; git stash -q; touch made-since`)
	kept := u.Sh("git for-each-ref; git stash list")

	u.Do(workspacetest.Restore(point))
	u.Expect("ls; cat .gitignore count.txt", "1.txt\n2.txt\n3.txt\ncount.txt\nhuge\nnested\nnow\nprivate\nthen\ntree\nthen\nedit")
	u.Expect("git for-each-ref; git stash list", kept)
}

func TestRestoringPathsTouchesOnlyThose(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Write("docs/a.md", "a\n")
	point := u.SavePoint("")
	u.Sh("git reset -q --hard HEAD~1; rm docs/a.md; touch docs/later.md other")
	u.ExpectRefusal(workspacetest.Restore(point).With("paths", []git.Path{"nowhere"}), restore.ErrNotInPoint)
	u.Do(workspacetest.Restore(point).With("paths", []git.Path{"count.txt", "docs"}))
	u.Expect("git status --porcelain -uall; git log -1 --format=%s", " M count.txt\n?? docs/a.md\n?? other\nCommit 2")
}

func TestRestoringOneWorktreeLeavesTheOthers(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git worktree add -q inner; echo mine >1.txt")
	before, inner := u.Sh("git diff"), u.At("inner")
	loss := u.LossesAfter("git reset -q --hard")[0]
	inner.Sh("echo later >2.txt; git commit -qam Later; echo edit >1.txt; git stash -q; echo more >new.txt")
	const describe = "git log -1 --format=%H; git status -sb; git stash list; cat *.txt"
	theirs := inner.Sh(describe)
	u.Do(workspacetest.Restore(loss.ID))
	u.Expect("git diff", before)
	inner.Expect(describe, theirs)
}

func TestRestoringDuringARebaseWarnsOfTheCommitsThatGo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	point := u.SavePoint("")
	u.Sh("git commit -q --allow-empty -m Unpushed; GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qi HEAD~")
	if preview := u.Propose(workspacetest.Restore(point)).Preview; preview.Dropped != 1 {
		t.Errorf("%d are said to be dropped: %+v", preview.Dropped, preview.Notes)
	}
}

func TestAWorktreeThatGitHasMovedKeepsItsPoints(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh("git worktree add -q ../side; echo work >../side/new.txt")
	point := workspacetest.Open(u.At("../side")).SavePoint("")
	u.Sh("git worktree move ../side ../moved; echo other >../moved/new.txt")

	u.ExpectError(u.Space.Points.NoticeVanished(t.Context(), "side"), nil)
	u.ExpectNoAlarm()
	moved := workspacetest.Open(u.At("../moved"))
	moved.Do(workspacetest.Restore(point))
	moved.Expect("cat new.txt; ls ..", "work\nmoved\nproject")
}

func TestThePointBeforeAWorktreesRemovalBringsItBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh("git worktree add -q ../side; echo work >../side/new.txt")
	removed := u.Do(plan.NewRequest("worktree_remove", plan.Args{"path": u.At("../side").Dir}))
	u.Do(workspacetest.Restore(recovery.ID(removed.Result.RecoveryPoint)))
	u.Expect("git -C ../side status -s", "?? new.txt")
}
