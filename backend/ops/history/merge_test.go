package history_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAnAgentsPreviewStartsNoMergeDriverAndSaysSo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "helper-programs"))
	u.Sh("rm -f .git/ran-*")
	agent := u.Space.Host(plan.Proposer{Origin: plan.FromAssistant})
	proposed := gittest.Must(agent.Propose(t.Context(), plan.NewRequest("merge", plan.Args{"target": "other"})))
	u.ExpectNoteContaining(proposed.Preview, "merge driver was not run")
	u.Expect("ls .git | grep ran- | grep -v ran-clean || true", "")
	u.CheckPlan(proposed)
}
