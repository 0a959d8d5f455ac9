package sync_test

import (
	"testing"

	"belay/backend/ops/sync"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestABranchAndATagAreDeletedOnTheServerAndComeBack(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	theirs.Sh("git switch -qc topic; " + workspacetest.CommitFile("own") + "git tag -am One v1 main; git push -q origin topic v1")
	u := workspacetest.Open(mine)
	u.Sh("git fetch -q --tags")
	u.ExpectRefusal(workspacetest.On("remote_branch_delete", "origin/main"), sync.ErrRemoteTrunk)

	deletion := workspacetest.On("remote_branch_delete", "origin/topic")
	u.ExpectNote(u.Propose(deletion).Preview, "1 commit will be on no branch or tag.")
	u.ExpectError(u.CheckRoundTrip(deletion), nil)
	u.ExpectError(u.CheckRoundTrip(workspacetest.On("remote_tag_delete", "v1")), nil)
	u.Expect("git -C ../origin.git for-each-ref --format='%(refname)'; git tag", "refs/heads/main\nv1")
}

func TestATagThatDiffersOnTheServerStays(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	theirs.Sh("git tag v1 HEAD~; git push -q origin v1")
	mine.Sh("git tag v1")
	u := workspacetest.Open(mine)
	u.Approve(u.Propose(workspacetest.On("remote_tag_delete", "v1")), plan.Failed)
	u.Expect("git -C ../origin.git tag", "v1")
}
