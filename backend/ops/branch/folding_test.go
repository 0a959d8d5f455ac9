//go:build folding

package branch_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

func TestFoldingANewNameMayNotDifferFromAnotherOnlyInCase(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git branch fix/one; git branch other; git tag v1; git pack-refs --all")
	for _, name := range []string{"Main", "MAIN/x", "Fix", "Fix/two"} {
		for _, action := range []plan.Action{"branch_create", "checkout"} {
			u.ExpectRefusal(plan.NewRequest(action, plan.Args{"name": name, "target": "HEAD~1"}), state.ErrNameAlike)
		}
		u.ExpectRefusal(plan.NewRequest("branch_rename", plan.Args{"name": name, "target": "other"}), state.ErrNameAlike)
		u.ExpectRefusal(plan.NewRequest("worktree_create", plan.Args{"name": name, "path": "../new"}), state.ErrNameAlike)
	}
	u.ExpectRefusal(plan.NewRequest("tag_create", plan.Args{"name": "V1"}), state.ErrNameAlike)

	u.CheckRun(workspacetest.NewBranch("fix/Two"))
	u.Expect("git branch --list 'fix/*'", "  fix/Two\n  fix/one")
}

func TestFoldingUndoDoesNotBringABranchBackOverAnother(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git branch topic HEAD~1")
	deleted := u.Do(workspacetest.On("branch_delete", "topic"))
	u.Sh("git branch Topic; git pack-refs --all")
	u.ExpectRefusal(workspacetest.UndoOf(deleted), state.ErrNameAlike)
}

func TestFoldingABranchThatWasCheckedOutUnderAnotherSpellingIsNotMovedSo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git switch -q Main; echo edit >>count.txt")
	commit := workspacetest.Commit("Third", "count.txt")
	u.ExpectRefusal(commit, state.ErrHeadMisspelled)
	u.ExpectRefusal(workspacetest.On("branch_delete", "main"), state.ErrHeadMisspelled)

	u.CheckRun(workspacetest.On("checkout", "main"))
	u.CheckRun(commit)
	u.Expect("git branch --format='%(HEAD) %(refname:short) %(subject)'", "* main Third")
}

func TestFoldingOneOfTwoPackedBranchesIsNotMovedWithTheOther(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh(`git branch other HEAD~1; git pack-refs --all; echo edit >>count.txt
		{ echo "$(git rev-parse other) refs/heads/Main"; grep -v '^#' .git/packed-refs; } >.git/new; mv .git/new .git/packed-refs`)
	commit := workspacetest.Commit("Third", "count.txt")
	u.ExpectRefusal(commit, state.ErrRefsAlike)
	u.ExpectRefusal(workspacetest.On("checkout", "Main"), state.ErrRefsAlike)

	// This is the way out that the refusal names.
	u.Sh("git pack-refs --all; git branch -m Main renamed")
	u.CheckRun(commit)
	u.Expect("git branch --format='%(refname:short) %(subject)'", "main Third\nother Commit 1\nrenamed Commit 1")
}

func TestFoldingABranchThatAWorktreeHasUnderAnotherSpellingIsLeftToIt(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("git branch topic; git worktree add -q ../linked Topic")
	for _, action := range []plan.Action{"branch_delete", "checkout"} {
		u.ExpectRefusal(workspacetest.On(action, "topic"), recovery.ErrCheckedOut)
	}
}
