package stash_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestADroppedStashReturnsToItsPlaceUnderANewerOne(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "stashes"))
	u.Do(plan.NewRequest("stash_drop", plan.Args{"target": "stash@{1}"}))
	u.Sh("echo later >>README.md; git stash push -qm Later")
	u.CollectGarbage()
	u.Undo()
	u.Expect("git stash list --format=%gs", "On main: Later\nOn main: Staged and untracked\nOn main: Plain edit")
}
