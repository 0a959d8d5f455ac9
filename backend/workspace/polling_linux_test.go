package workspace_test

import (
	"testing"

	"belay/backend/gittest"
	"belay/backend/plan"
)

func TestWithNoWatchesLeftTheGuardPollsAndSaysSo(t *testing.T) {
	t.Parallel()
	// The limit is that of a new user namespace, so nothing outside it is affected.
	if gittest.Rerun(t, `unshare --user --map-root-user sh -ec 'echo 0 >/proc/sys/user/max_inotify_watches; exec "$@"' sh "$@"`) != "" {
		return
	}
	u := open(gittest.WithCommits(t, 1))
	u.Sh("echo work >new.txt")
	if guard, _ := u.guarded(1); !guard.Status().Polling {
		t.Errorf("got %+v", guard.Status())
	}
	u.Sh("git clean -qf")
	u.do(act(plan.Recover, string(u.awaitLoss().ID)))
	u.Expect("cat new.txt", "work")
}
