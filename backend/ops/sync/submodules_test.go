package sync_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/sync"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestASubmoduleIsUpdatedOnlyIfNothingInItWouldBeLost(t *testing.T) {
	t.Parallel()
	inner, u := gittest.WithCommits(t, 2), workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("git -c protocol.file.allow=always submodule -q add '" + inner.Dir + "' lib; git commit -qm Lib")
	lib, update := u.At("lib"), plan.NewRequest("submodule_update", nil)
	u.ExpectRefusal(update, sync.ErrSubmodulesCurrent)
	lib.Sh("git switch -q --detach HEAD~; echo edit >1.txt")
	u.ExpectRefusal(update, sync.ErrSubmoduleEdited)
	lib.Sh("git -c user.name=A -c user.email=a@example.com commit -qam Mine")
	u.ExpectRefusal(update, sync.ErrSubmoduleOrphans)
	lib.Sh("git branch mine")
	u.Do(update)
	u.Expect("git status -s", "")
	u.ExpectRefusal(plan.NewRequest("undo", nil), undo.ErrNothingToUndo)

	inside := workspacetest.Open(lib)
	inside.Do(workspacetest.Restore(gittest.Must(inside.Space.Points.Timeline.List())[0].ID))
	lib.Expect("git log -1 --format=%s", "Mine")
}
