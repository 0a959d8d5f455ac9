package branch_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/branch"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestNamesAreChecked(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "worktrees"))
	for name, want := range map[string]error{
		"": git.ErrBadName, "--force": git.ErrBadName, "two words": git.ErrBadName, "HEAD": git.ErrBadName, "a..b": git.ErrBadName,
		"other": state.ErrNameTaken, "other/inner": state.ErrNameTaken,
	} {
		u.ExpectRefusal(plan.NewRequest("branch_create", plan.Args{"name": name}), want)
	}
	u.ExpectRefusal(plan.NewRequest("branch_delete", plan.Args{"target": "main"}), branch.ErrCurrentBranch)
	u.ExpectRefusal(plan.NewRequest("branch_delete", plan.Args{"target": "nowhere"}), state.ErrNoSuchRef)
}

func TestABranchWhoseNameIsNotUTF8ComesBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh(`git branch $'caf\xe9' && git config $'branch.caf\xe9.remote' .`)
	u.ExpectError(u.CheckRoundTrip(plan.NewRequest("branch_delete", plan.Args{"target": `caf\xE9`})), nil)
}
