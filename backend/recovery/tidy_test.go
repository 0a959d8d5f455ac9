package recovery_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

func TestAutomaticPointsThinOutButNotALoss(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	for n := range 3 {
		u.LossesAfter(fmt.Sprintf("echo %d >>1.txt", n))
	}
	loss := u.LossesAfter("git checkout -q -- .")[0]
	u.LossesAfter("echo last >1.txt")
	old := time.Now().Add(-48 * time.Hour).UTC().Format(time.RFC3339)
	u.Sh(`sed -i 's/"time":"[^"]*"/"time":"` + old + `"/' .git/belay/points/*`)
	if err := u.Space.Points.Upkeep.Tidy(t.Context(), recovery.Retention{Age: 720 * time.Hour, Bytes: 1 << 30}); err != nil {
		t.Fatal(err)
	}
	if left := gittest.Must(u.Space.Points.Timeline.List()); len(left) != 3 { // the newest, one for that hour, and the loss
		t.Errorf("%d points are left", len(left))
	}
	u.Do(workspacetest.Restore(loss.ID))
	u.Expect("xargs <1.txt", "1 0 1 2")
}

// labelsOf joins the labels of the points that are left, the newest first.
func labelsOf(u workspacetest.User) (labels string) {
	for _, moment := range gittest.Must(u.Space.Points.Timeline.List()) {
		labels += moment.Label
	}
	return labels
}

func TestPointsExpireExceptThePinnedAndTheNewest(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	points, sums := map[string]recovery.ID{}, map[string]string{}
	for label := range strings.SplitSeq("abcde", "") {
		sums[label] = u.Sh("head -c 1000000 /dev/urandom | tee noise | cksum")
		points[label] = u.SavePoint(label)
	}
	if err := u.Space.Points.Pin(t.Context(), points["a"], true); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		keep recovery.Retention
		want string
	}{
		{recovery.Retention{Age: time.Hour, Bytes: 6e6}, "edcba"},
		{recovery.Retention{Age: time.Hour, Bytes: 3.5e6}, "eda"},
		{recovery.Retention{Age: 0, Bytes: 6e6}, "ea"},
		{recovery.Retention{Age: 0, Bytes: 0}, "ea"},
	} {
		u.Tidy(step.keep)
		if got := labelsOf(u); got != step.want {
			t.Errorf("%+v kept %q", step.keep, got)
		}
	}
	u.Do(workspacetest.Restore(points["a"]))
	u.Expect("cksum <noise", sums["a"])
}

func TestTheStoreDoesNotGrowByACopyAtEachGC(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("head -c 3000000 /dev/urandom >large; git add large; git commit -qm Large; git switch -qc doomed; git commit -qam Doomed")
	before, first := u.State(), u.SavePoint("")
	u.Sh("git switch -q main; git branch -qD doomed")
	for range 3 {
		u.Sh("git commit -q --allow-empty -m More")
		u.CollectGarbage()
		u.SavePoint("")
		u.Tidy(recovery.Retention{Age: time.Hour, Bytes: 1e9})
	}
	u.Expect("find .git/belay -type f -links 1 -size +500k", "")
	u.Do(workspacetest.Restore(first).With("choices", map[git.Path]bool{"refs/heads/main": true}))
	u.ExpectState("after the restore", before, u.State())
}

func TestTidyingKeepsWhatIsSetAsideAndWhatUndoNeeds(t *testing.T) {
	t.Parallel()
	u := workspacetest.Conflicting(t)
	before := u.State()
	u.CheckRun(plan.NewRequest("sync_rebase", nil))
	u.CollectGarbage()
	u.Tidy(recovery.Retention{Age: time.Hour})
	u.CheckRun(workspacetest.Resolve("notes.txt", resolve.TakeTheirs))
	u.Sh("head -c 2000000 /dev/urandom >.git/noise; git hash-object -w .git/noise")
	u.Do(plan.NewRequest("continue", nil))
	u.CollectGarbage()
	u.Tidy(recovery.Retention{})
	u.Expect("find .git/belay -type f -size +500k", "")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestADamagedRecordIsNamedAndStopsExpiry(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	damaged := u.SavePoint("a")
	u.Write("count.txt", "b\n")
	u.SavePoint("b")
	u.Write(".git/belay/points/"+string(damaged)+".json", "{")
	u.ExpectError(u.Space.Points.Upkeep.Tidy(t.Context(), recovery.Retention{}), recovery.ErrUnreadable)
	if moments := gittest.Must(u.Space.Points.Timeline.List()); len(moments) != 2 || moments[1].Problem == nil {
		t.Errorf("got %+v", moments)
	}
}
