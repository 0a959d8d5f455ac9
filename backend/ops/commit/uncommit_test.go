package commit_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestTheFirstCommitCanBeTakenBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	if err := u.CheckRoundTrip(plan.NewRequest("uncommit", nil)); err != nil {
		t.Fatal(err)
	}
	u.Expect("git status --porcelain", "A  1.txt\nA  count.txt")
}
