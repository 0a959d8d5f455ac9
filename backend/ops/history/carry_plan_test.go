package history_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestABranchIsCarriedThroughTwoRewritesOfOnePlan(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git switch -qc above; " + workspacetest.CommitFile("own") + "git switch -q main; echo a >a; echo b >b")
	amending := func(path string) plan.Request {
		return plan.NewRequest("amend_into", map[string]any{"target": "HEAD", "paths": []string{path}})
	}
	u.Do(workspacetest.Steps(amending("a"), amending("b")))
	u.Expect("git log --format=%s main..above; git rev-list --count above..main; git show above:a above:b", "own\n0\na\nb")
}
