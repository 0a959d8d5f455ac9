package workspace_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/view/compare"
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

func TestAnAgentsStepsKeepToWhatIsChecked(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh("printf 'picked\\nleft\\n' >>1.txt; echo edit | tee 2.txt 3.txt >count.txt")
	lines := u.PickLines("1.txt", workspacetest.Containing("picked"))
	u.Space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"3.txt"}, Lines: []git.Lines{lines}})
	host := u.Space.Host(plan.Proposer{Origin: plan.FromAssistant})
	part := workspacetest.Commit("Part", "1.txt")

	// No earlier step makes the unchecked lines free to take.
	for _, steps := range [][]plan.Request{
		{part, part},
		{plan.NewRequest("stash_push", nil), plan.NewRequest("stash_apply", nil), part},
	} {
		_, err := host.Propose(t.Context(), workspacetest.Steps(steps...))
		u.ExpectError(err, compare.ErrLinesMoved)
	}

	u.CheckPlan(gittest.Must(host.Propose(t.Context(), workspacetest.Steps(
		workspacetest.Commit("Other", "2.txt"),
		part,
		workspacetest.Commit("All that is left"),
	))))
	u.Expect("git show HEAD:1.txt; git show --format= --name-only; git status -s", "1\npicked\ncount.txt\n M 1.txt\n M 3.txt")
}

func TestAnAgentCannotSlipInAStepThatIsTheUsersAlone(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	host := u.Space.Host(plan.Proposer{Origin: plan.FromAssistant})
	uncommit := plan.NewRequest("uncommit", nil)
	for _, step := range []plan.Request{uncommit, workspacetest.Steps(uncommit)} {
		_, err := host.Propose(t.Context(), workspacetest.Steps(workspacetest.NewBranch("first"), step))
		u.ExpectError(err, ops.ErrUnknownAction)
		if refusedStep(err) != 2 {
			t.Errorf("got %q", err)
		}
	}
}
