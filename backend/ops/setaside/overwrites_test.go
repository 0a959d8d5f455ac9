package setaside_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestIgnoredFilesInTheWayAreNamed(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "ignored-overwrite"))
	for _, action := range []plan.Action{"checkout", "merge", "rebase", "cherry_pick"} {
		u.ExpectPaths(string(action), u.Propose(plan.NewRequest(action, plan.Args{"target": "other"})).Preview.Overwrites, "cache/data.txt", "local.conf")
	}
}
