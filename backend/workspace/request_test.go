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
		{"paths", plan.Request{Action: plan.ResetHard, Target: "HEAD", Paths: one}},
		{"path", plan.Request{Action: plan.ResetHard, Target: "HEAD", Path: "1.txt"}},
		{"paths", plan.Request{Action: plan.Recover, Target: "00000000", Paths: one}},
		{"paths", plan.Request{Action: plan.Undo, Paths: one}},
		{"paths", plan.Request{Action: plan.Checkout, Target: "HEAD~", Paths: one}},
		{"paths", plan.Request{Action: plan.Revert, Target: "HEAD", Paths: one}},
		{"paths", plan.Request{Action: plan.StashApply, Paths: one}},
		{"path", plan.Request{Action: plan.StashPush, Path: "1.txt"}},
		{"path", plan.Request{Action: plan.Discard, Path: "1.txt", Paths: []git.Path{"1.txt", "count.txt"}}},
		{"lines", plan.Request{Action: plan.StashPush, Lines: []git.Lines{{Path: "1.txt"}}}},
		{"staged", plan.Request{Action: plan.Discard, Paths: one, Staged: true}},
		{"staged", plan.Request{Action: plan.Commit, Message: "M", Paths: one, Staged: true}},
		{"paths", plan.Request{Action: plan.Commit, Paths: one, Commits: []plan.CommitPart{{Message: "M", Paths: []git.Path{"count.txt"}}}}},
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
	proposed := u.propose(plan.Request{Action: plan.ResetHard, Target: "HEAD", Message: "Why", Paths: []git.Path{"."}})
	u.expectSaid(proposed, "“message” is ignored: reset_hard does not use it here.")
	u.expectSaid(proposed, "“paths” is ignored: reset_hard does not use it here.")

	// An empty list, and a path that is given twice, say nothing new.
	for _, req := range []plan.Request{
		{Action: plan.Discard, Path: "count.txt", Paths: []git.Path{"count.txt"}},
		{Action: plan.ResetHard, Target: "HEAD", Paths: []git.Path{}, Reason: "Why"},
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
	req := plan.Request{Action: plan.ResetHard, Target: "HEAD~1", Reason: "The last commit is wrong"}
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
	u.do(plan.Request{Action: plan.StashPush, Message: "First"})
	plans := []plan.Plan{u.propose(act(plan.StashDrop, "")), u.propose(undo)}
	u.Sh("echo more >1.txt")
	u.do(plan.Request{Action: plan.StashPush, Message: "Second"})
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
