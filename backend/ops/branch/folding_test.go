//go:build folding

package branch_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/state"
	"belay/backend/plan"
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

	u.ExpectError(u.CheckRoundTrip(workspacetest.NewBranch("fix/Two")), nil)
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
