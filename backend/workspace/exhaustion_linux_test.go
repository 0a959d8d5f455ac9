//go:build system

package workspace_test

import (
	"fmt"
	"os"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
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
		u := open(disk.At("repo"))
		before := u.State()
		ended, err := u.Approve(t.Context(), u.propose(plan.NewRequest("sync_rebase", nil)).ID, true)
		disk.Sh("rm filler")
		if ended.Result.Error != nil && ended.Result.Error.Code == recovery.ErrNotSaved {
			refused++
			u.ExpectState("with no point saved", before, u.State())
		}
		u.expectNothingLost(before)
		if err == nil && ended.Status == plan.Completed {
			break
		}
	}
	if refused == 0 {
		t.Error("the disk never filled while a point was being saved")
	}
}

func TestSystemWithNoWatchesLeftTheSaverPollsAndSaysSo(t *testing.T) {
	t.Parallel()
	// The limit is that of a new user namespace, so nothing outside it is affected.
	if gittest.Rerun(t, `unshare --user --map-root-user sh -ec 'echo 0 >/proc/sys/user/max_inotify_watches; exec "$@"' sh "$@"`) != "" {
		return
	}
	u := open(gittest.WithCommits(t, 1))
	u.Sh("echo work >new.txt")
	if saver, _ := u.protected(1); !saver.Status().Polling {
		t.Errorf("got %+v", saver.Status())
	}
	u.Sh("git clean -qf")
	u.do(plan.NewRequest("recover", plan.Args{"target": string(u.awaitLoss().ID)}))
	u.Expect("cat new.txt", "work")
}
