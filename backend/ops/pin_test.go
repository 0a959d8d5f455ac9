package ops_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAFreshPreviewMeansWhatWasMeantAndDropsTheOldReason(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	req := workspacetest.HardReset("HEAD~1")
	req.Reason = "The last commit is wrong"
	proposed := gittest.Must(u.Pipeline.Propose(t.Context(), plan.FromAssistant, req))
	same := gittest.Must(u.Pipeline.Refresh(t.Context(), proposed.ID, plan.Edits{}))
	if same.Request.Reason != req.Reason {
		t.Errorf("nothing changed, and the reason is %q", same.Request.Reason)
	}

	u.Sh("git commit -qam Mine")
	fresh := gittest.Must(u.Pipeline.Refresh(t.Context(), same.ID, plan.Edits{}))
	u.ExpectNote(fresh.Preview, "The repository has changed since this was proposed, so it now does something that its proposer has not seen.")
	if fresh.Request.Reason != "" || fresh.Preview.Target != proposed.Preview.Target {
		t.Errorf("got %+v", fresh)
	}

	u.Sh("git switch -qc other")
	_, err := u.Pipeline.Refresh(t.Context(), fresh.ID, plan.Edits{})
	u.ExpectError(err, ops.ErrOtherBranch)
}

func TestAFreshPreviewOfAResetToHEADDropsNoCommit(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	proposed := gittest.Must(u.Pipeline.Propose(t.Context(), plan.FromAssistant, workspacetest.HardReset("HEAD")))
	u.Sh("git commit -q --allow-empty -m Mine")
	if fresh := gittest.Must(u.Pipeline.Refresh(t.Context(), proposed.ID, plan.Edits{})); fresh.Preview.Dropped != 0 {
		t.Errorf("got %s", fresh.Preview.Title)
	}
}

func TestAFreshPreviewKeepsToItsStashAndItsOperation(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Do(plan.NewRequest("stash_push", plan.Args{"message": "First"}))
	plans := []plan.Plan{u.Propose(plan.NewRequest("stash_drop", nil)), u.Propose(plan.NewRequest("undo", nil))}
	u.Sh("echo more >1.txt")
	u.Do(plan.NewRequest("stash_push", plan.Args{"message": "Second"}))
	for _, old := range plans {
		u.ExpectSentence(gittest.Must(u.Pipeline.Refresh(t.Context(), old.ID, plan.Edits{})).Preview.Title, old.Preview.Title.String())
	}
}
