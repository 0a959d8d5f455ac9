package sync_test

import (
	"testing"

	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestUndoingATagPushNeverDeletesATagThatWasThereBefore(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh("git tag shared; git tag -am New new; git tag clash")
	theirs.Sh("git tag shared; git tag clash HEAD~1; git push -q --tags")
	u := workspacetest.Open(mine)
	u.Do(plan.NewRequest("tag_push", plan.Args{"target": "new"}))
	u.Do(plan.NewRequest("tag_push", plan.Args{"target": "shared"}))
	u.ExpectError(u.Approve(u.Propose(plan.NewRequest("tag_push", plan.Args{"target": "clash"})), plan.Failed).Result.Error, write.ErrPushRejected)
	u.Undo()
	u.Expect("git -C ../origin.git tag", "clash\nshared")
}
