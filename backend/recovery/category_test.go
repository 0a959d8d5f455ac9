package recovery_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

func TestTheTimelineSortsAnOperationByWhatItDid(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("echo new >new.txt; echo old >old.txt")
	for _, c := range []struct {
		request plan.Request
		want    recovery.Category
	}{
		{workspacetest.Commit("Add", "new.txt"), recovery.CategoryCommits},
		{plan.NewRequest("discard", plan.Args{"paths": []string{"old.txt"}}), recovery.CategoryFiles},
		{plan.NewRequest("branch_create", plan.Args{"name": "topic"}), recovery.CategoryBranch},
		{plan.NewRequest("tag_create", plan.Args{"name": "v9"}), recovery.CategoryTag},
		{plan.NewRequest("stash_push", nil), recovery.CategoryStash},
		{plan.NewRequest("undo", nil), recovery.CategoryUndo},
	} {
		done := u.Do(c.request)
		var got recovery.Category
		for _, moment := range gittest.Must(u.Space.Points.Timeline.List()) {
			if string(moment.ID) == done.Result.RecoveryPoint {
				got = moment.Operation.Category
			}
		}
		if got != c.want {
			t.Errorf("%s is in %q, want %q", c.request.Action, got, c.want)
		}
	}
}
