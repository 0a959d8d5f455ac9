package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAWaitingPlanGoesStaleAsSoonAsItsStateDoes(t *testing.T) {
	t.Parallel()
	for meanwhile, want := range map[string]plan.Status{
		"git commit -q --allow-empty -m Later":    plan.Stale,
		"git switch -qc other":                    plan.Stale,
		"echo again >count.txt":                   plan.Stale,
		"echo first edit >1.txt":                  plan.Stale,
		"git add count.txt":                       plan.Stale,
		"git branch other; touch new; git status": plan.AwaitingApproval,
	} {
		u := workspacetest.Edited(t)
		proposed := gittest.Must(u.Pipeline.Propose(t.Context(), plan.FromAssistant, workspacetest.HardReset("HEAD~1")))
		u.Space.WithdrawOutdated(t.Context())
		u.ExpectStatus(proposed, plan.AwaitingApproval)
		u.Sh(meanwhile)
		u.Space.WithdrawOutdated(t.Context())
		u.ExpectStatus(proposed, want)
	}
}

func TestARecheckThatBreaksDownIsNotCalledStale(t *testing.T) {
	u := workspacetest.Edited(t)
	proposed := u.Propose(workspacetest.HardReset("HEAD~1"))
	usual := os.TempDir()
	t.Setenv("TMPDIR", filepath.Join(u.Dir, "nowhere"))
	if ended, err := u.Pipeline.Approve(t.Context(), proposed.ID, true); err == nil || ended.Status != plan.AwaitingApproval {
		t.Fatalf("got %s, %v", ended.Status, err)
	}
	t.Setenv("TMPDIR", usual)
	u.Approve(proposed, plan.Completed)
}
