//go:build system

package workspace_test

import (
	"fmt"
	"os"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

func TestSystemTheDiskFillsUp(t *testing.T) {
	t.Parallel()
	if gittest.Rerun(t, `mkdir ~/disk; unshare --map-root-user --mount sh -ec 'mount -t tmpfs -o size=8m tmpfs ~/disk; "$@"' sh "$@"`) != "" {
		return
	}
	disk := gittest.Repo{T: t, Dir: os.Getenv("HOME") + "/disk"}
	source := gittest.Awkward(t, "diverged")
	source.Sh(edits + "; head -c 200000 /dev/urandom >noise; git add -N noise")
	refused, stride := 0, 60
	if gittest.IsFull() {
		stride = 8
	}
	for free := 0; ; free += stride {
		disk.Sh(fmt.Sprintf("rm -rf *; cp -a %s repo; head -c %dK /dev/zero >spare; cat /dev/zero >filler || true; rm spare", source.Dir, free))
		u := workspacetest.Open(disk.At("repo"))
		before := u.State()
		ended, err := u.Pipeline.Approve(t.Context(), u.Propose(plan.NewRequest("sync_rebase", nil)).ID, true)
		disk.Sh("rm filler")
		if ended.Result.Error != nil && ended.Result.Error.Code == recovery.ErrNotSaved {
			refused++
			u.ExpectState("with no point saved", before, u.State())
		}
		expectNothingLost(u, before)
		if err == nil && ended.Status == plan.Completed {
			break
		}
	}
	if refused == 0 {
		t.Error("the disk never filled while a point was being saved")
	}
}
