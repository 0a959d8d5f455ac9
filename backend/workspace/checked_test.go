package workspace_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestADraftFollowsTheCheckedLinesOrWhatIsStaged(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo staged >>1.txt; git add 1.txt; echo picked >>1.txt")
	lines := u.PickLines("1.txt", workspacetest.Containing("picked"))
	for want, test := range map[string]struct {
		request plan.Request
		choice  workspace.Choice
	}{
		"picked": {workspacetest.CommitLines(lines), workspace.Choice{Lines: []git.Lines{lines}}},
		"staged": {plan.NewRequest("commit", plan.Args{"message": "As is", "staged": true}), workspace.Choice{Staged: true}},
	} {
		u.Space.Checked.Set(test.choice)
		candidate := gittest.Must(u.Space.Host(plan.Proposer{}).Checked(t.Context()))
		candidate.Close()
		u.Do(test.request)
		u.Expect("git rev-parse HEAD^{tree}; git show HEAD:1.txt", string(candidate.Tree)+"\n1\n"+want)
		u.Undo()
	}
}
