package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
)

func TestAFieldThatShouldLimitAnActionIsHonouredOrRefusedByName(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh("echo edit >1.txt")
	one := []git.Path{"1.txt"}
	for _, test := range []struct {
		field string
		req   plan.Request
	}{
		{"paths", plan.NewRequest("reset_hard", plan.Args{"target": "HEAD", "paths": one})},
		{"path", plan.NewRequest("reset_hard", plan.Args{"target": "HEAD", "path": "1.txt"})},
		{"paths", plan.NewRequest("recover", plan.Args{"target": "00000000", "paths": one})},
		{"paths", plan.NewRequest("undo", plan.Args{"paths": one})},
		{"paths", plan.NewRequest("checkout", plan.Args{"target": "HEAD~", "paths": one})},
		{"paths", plan.NewRequest("revert", plan.Args{"target": "HEAD", "paths": one})},
		{"paths", plan.NewRequest("stash_apply", plan.Args{"paths": one})},
		{"path", plan.NewRequest("stash_push", plan.Args{"path": "1.txt"})},
		{"path", plan.NewRequest("discard", plan.Args{"path": "1.txt", "paths": []git.Path{"1.txt", "count.txt"}})},
		{"lines", plan.NewRequest("stash_push", plan.Args{"lines": []git.Lines{{Path: "1.txt"}}})},
		{"staged", plan.NewRequest("discard", plan.Args{"paths": one, "staged": true})},
		{"staged", plan.NewRequest("commit", plan.Args{"message": "M", "paths": one, "staged": true})},
		{"paths", plan.NewRequest("commit", plan.Args{"paths": one, "commits": []plan.CommitPart{{Message: "M", Paths: []git.Path{"count.txt"}}}})},
	} {
		_, err := u.Propose(t.Context(), plan.FromMCP, test.req)
		if got := fault.From(err); got == nil || got.Code != ops.ErrCannotLimit || got.Message.Values["field"] != test.field {
			t.Errorf("%+v: got %v", test.req, err)
		}
	}
}

func TestAnyOtherStrayFieldIsNamedInThePreview(t *testing.T) {
	t.Parallel()
	u := edited(t)
	proposed := u.propose(plan.NewRequest("reset_hard", plan.Args{"target": "HEAD", "message": "Why", "paths": []git.Path{"."}}))
	u.expectSaid(proposed, "“message” is ignored: reset_hard does not use it here.")
	u.expectSaid(proposed, "“paths” is ignored: reset_hard does not use it here.")

	// An empty list, and a path that is given twice, say nothing new.
	reset := hardReset("HEAD").With("paths", []git.Path{})
	reset.Reason = "Why"
	for _, req := range []plan.Request{
		plan.NewRequest("discard", plan.Args{"path": "count.txt", "paths": []git.Path{"count.txt"}}),
		reset,
	} {
		if notes := u.propose(req).Preview.Notes; len(notes) > 0 {
			t.Errorf("%+v: got %v", req, notes)
		}
	}
	u.approve(proposed, plan.Completed)
}

func TestAWaitingPlanGoesStaleAsSoonAsItsStateDoes(t *testing.T) {
	t.Parallel()
	for meanwhile, want := range map[string]plan.Status{
		"git commit -q --allow-empty -m Later":    plan.Stale,
		"git switch -qc other":                    plan.Stale,
		"echo again >count.txt":                   plan.Stale,
		"git add count.txt":                       plan.Stale,
		"git branch other; touch new; git status": plan.AwaitingApproval,
	} {
		u := edited(t)
		proposed := gittest.Must(u.Propose(t.Context(), plan.FromAssistant, hardReset("HEAD~1")))
		u.space.WithdrawOutdated(t.Context())
		u.expectStatus(proposed, plan.AwaitingApproval)
		u.Sh(meanwhile)
		u.space.WithdrawOutdated(t.Context())
		u.expectStatus(proposed, want)
	}
}

func TestAFreshPreviewMeansWhatWasMeantAndDropsTheOldReason(t *testing.T) {
	t.Parallel()
	u := edited(t)
	req := hardReset("HEAD~1")
	req.Reason = "The last commit is wrong"
	proposed := gittest.Must(u.Propose(t.Context(), plan.FromAssistant, req))
	same := gittest.Must(u.Refresh(t.Context(), proposed.ID, plan.Edits{}))
	if same.Request.Reason != req.Reason {
		t.Errorf("nothing changed, and the reason is %q", same.Request.Reason)
	}

	u.Sh("git commit -qam Mine")
	fresh := gittest.Must(u.Refresh(t.Context(), same.ID, plan.Edits{}))
	u.expectSaid(fresh, "The repository has changed since this was proposed, so it now does something that its proposer has not seen.")
	if fresh.Request.Reason != "" || fresh.Preview.Target != proposed.Preview.Target {
		t.Errorf("got %+v", fresh)
	}

	u.Sh("git switch -qc other")
	_, err := u.Refresh(t.Context(), fresh.ID, plan.Edits{})
	u.expectError(err, ops.ErrOtherBranch)
}

func TestAFreshPreviewOfAResetToHEADDropsNoCommit(t *testing.T) {
	t.Parallel()
	u := edited(t)
	proposed := gittest.Must(u.Propose(t.Context(), plan.FromAssistant, hardReset("HEAD")))
	u.Sh("git commit -q --allow-empty -m Mine")
	if fresh := gittest.Must(u.Refresh(t.Context(), proposed.ID, plan.Edits{})); fresh.Preview.Dropped != 0 {
		t.Errorf("got %s", fresh.Preview.Title)
	}
}

func TestAFreshPreviewKeepsToItsStashAndItsOperation(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.do(plan.NewRequest("stash_push", plan.Args{"message": "First"}))
	plans := []plan.Plan{u.propose(plan.NewRequest("stash_drop", nil)), u.propose(undo)}
	u.Sh("echo more >1.txt")
	u.do(plan.NewRequest("stash_push", plan.Args{"message": "Second"}))
	for _, old := range plans {
		u.expectSentence(gittest.Must(u.Refresh(t.Context(), old.ID, plan.Edits{})).Preview.Title, old.Preview.Title.String())
	}
}

func TestARecheckThatBreaksDownIsNotCalledStale(t *testing.T) {
	u := edited(t)
	proposed := u.propose(hardReset("HEAD~1"))
	usual := os.TempDir()
	t.Setenv("TMPDIR", filepath.Join(u.Dir, "nowhere"))
	if ended, err := u.Approve(t.Context(), proposed.ID, true); err == nil || ended.Status != plan.AwaitingApproval {
		t.Fatalf("got %s, %v", ended.Status, err)
	}
	t.Setenv("TMPDIR", usual)
	u.approve(proposed, plan.Completed)
}
