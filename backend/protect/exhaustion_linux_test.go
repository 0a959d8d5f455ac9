//go:build system

package protect_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func TestSystemWithNoWatchesLeftTheSaverPollsAndSaysSo(t *testing.T) {
	t.Parallel()
	// The limit is that of a new user namespace, so nothing outside it is affected.
	if gittest.Rerun(t, `unshare --user --map-root-user sh -ec 'echo 0 >/proc/sys/user/max_inotify_watches; exec "$@"' sh "$@"`) != "" {
		return
	}
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo work >new.txt")
	if saver, _ := protected(u, 1); !saver.Status().Polling {
		t.Errorf("got %+v", saver.Status())
	}
	u.Sh("git clean -qf")
	u.Do(workspacetest.Recover(awaitLoss(u).ID))
	u.Expect("cat new.txt", "work")
}
