package history_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestARebaseSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "rebase-surprises"))
	preview := u.CheckRun(plan.NewRequest("rebase", plan.Args{"target": "other"})).Preview
	u.ExpectNoteContaining(preview, "has its own edits to only-in-merge.txt")
	u.ExpectNoteContaining(preview, "1 commit is left out, because other already has")
	if preview.Rewritten != 4 || preview.Dropped != 2 {
		t.Errorf("rewrites %d and drops %d", preview.Rewritten, preview.Dropped)
	}
	u.Expect("git rev-list --count other..main", "4")
}

func TestRewritingPushedCommitsIsAWarning(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "upstream-gone"))
	u.Sh("git switch -q main")
	u.ExpectNoteContaining(u.Propose(plan.NewRequest("rebase", plan.Args{"target": "other"})).Preview, "1 rewritten commit is already pushed")
	u.ExpectNoteContaining(u.Propose(plan.NewRequest("amend", plan.Args{"message": "New"})).Preview, "1 rewritten commit is already pushed")
}
