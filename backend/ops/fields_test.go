package ops_test

import (
	"testing"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAFieldThatShouldLimitAnActionIsHonouredOrRefusedByName(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("echo edit >1.txt")
	one := []git.Path{"1.txt"}
	for _, test := range []struct {
		field string
		req   plan.Request
	}{
		{"paths", plan.NewRequest("reset_hard", plan.Args{"target": "HEAD", "paths": one})},
		{"path", plan.NewRequest("reset_hard", plan.Args{"target": "HEAD", "path": "1.txt"})},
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
		_, err := u.Pipeline.Propose(t.Context(), plan.FromMCP, test.req)
		if got := fault.From(err); got == nil || got.Code != ops.ErrCannotLimit || got.Message.Values["field"] != test.field {
			t.Errorf("%s: got %v", workspacetest.Describe(test.req), err)
		}
	}
}

func TestAnyOtherStrayFieldIsNamedInThePreview(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	proposed := u.Propose(plan.NewRequest("reset_hard", plan.Args{"target": "HEAD", "message": "Why", "paths": []git.Path{"."}}))
	u.ExpectNote(proposed.Preview, "“message” is ignored: reset_hard does not use it here.")
	u.ExpectNote(proposed.Preview, "“paths” is ignored: reset_hard does not use it here.")

	// An empty list, and a path that is given twice, say nothing new.
	reset := workspacetest.HardReset("HEAD").With("paths", []git.Path{})
	reset.Reason = "Why"
	for _, req := range []plan.Request{
		plan.NewRequest("discard", plan.Args{"path": "count.txt", "paths": []git.Path{"count.txt"}}),
		reset,
	} {
		if notes := u.Propose(req).Preview.Notes; len(notes) > 0 {
			t.Errorf("%s: got %v", workspacetest.Describe(req), notes)
		}
	}
	u.Approve(proposed, plan.Completed)
}
