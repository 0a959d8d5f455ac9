package workspace_test

import (
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAPreviewShowsEachFilesDiff(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	point := u.SavePoint("")
	u.Write("count.txt", "later\n")
	// All are proposed first, so that only the last is still at hand.
	for want, proposed := range map[string]plan.Plan{
		"-3\n+2\n":        u.Propose(plan.NewRequest("revert", plan.Args{"target": "HEAD"})),
		"-later\n+3\n":    u.Propose(plan.NewRequest("discard", plan.Args{"paths": []git.Path{"count.txt"}})),
		"-later\n+edit\n": u.Propose(workspacetest.Restore(point)),
	} {
		patch := gittest.Must(u.Pipeline.Patch(t.Context(), proposed.Origin, proposed.Request, proposed.Preview.Fingerprint, git.Change{Path: "count.txt"}))
		if !strings.HasSuffix(string(patch), want) {
			t.Errorf("%s: got %s", proposed.Preview.Title, patch)
		}
	}
}
