package history_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/branch"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestARebaseThatConflictsReturnsToADetachedHeadOrIsRefused(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.New(t))
	u.Sh(`echo base >a; git add a; git commit -qm Base; git branch topic
		echo ours >a; git commit -qam Ours
		git switch -q topic; echo theirs >a; git commit -qam Theirs
		git switch -q --detach main; echo new >b`)
	commit := workspacetest.Commit("Loose", "b")
	rebase := workspacetest.On("branch_rebase", "topic").With("onto", "main")
	u.ExpectRefusal(workspacetest.Steps(commit, rebase), branch.ErrNoWayBack)

	u.Do(commit)
	u.Approve(u.Propose(rebase), plan.NeedsAttention)
	u.CheckRun(workspacetest.Resolve("a", "theirs"))
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git branch --show-current; git log -1 --format=%s; git log --format=%s topic", "Loose\nTheirs\nOurs\nBase")
}
