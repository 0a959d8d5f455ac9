package protect_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/protect"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// alarmed runs a saver, and returns once it has saved.
func alarmed(u workspacetest.User) (*protect.Saver, <-chan protect.Alarm) {
	alarms := make(chan protect.Alarm, 10)
	saver := &protect.Saver{
		Points:   u.Space.Points,
		OnStatus: func() {},
		OnAlarm:  func(alarm protect.Alarm) { alarms <- alarm },
		Upkeep:   func(context.Context) {},
	}
	var running sync.WaitGroup
	running.Go(func() { saver.Run(u.T.Context()) })
	u.T.Cleanup(running.Wait)
	eventually(u, func() bool { return isProtected(saver) })
	return saver, alarms
}

func isProtected(saver *protect.Saver) bool {
	status := saver.Status()
	return status.Worktrees > 0 && !status.Unsaved && status.Problem == nil
}

func awaitEdit(u workspacetest.User, file git.Path) {
	u.T.Helper()
	eventually(u, func() bool {
		return slices.ContainsFunc(gittest.Must(u.Space.Points.Timeline.List()), func(moment recovery.Moment) bool {
			return moment.Edits != nil && slices.Contains(moment.Edits.Paths, file)
		})
	})
}

func TestItIsProtectedOnlyWhileTheNewestEditIsSaved(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	working, _ := alarmed(u)
	standingBy, _ := alarmed(u)
	store := flock.New(u.Dir + "/.git/belay/store.lock")
	u.ExpectError(store.Lock(), nil)

	u.Sh("echo edit >1.txt")
	eventually(u, func() bool { return !isProtected(working) && !isProtected(standingBy) })
	u.ExpectError(store.Close(), nil)
	eventually(u, func() bool { return isProtected(working) && isProtected(standingBy) })
	if edits := gittest.Must(u.Space.Points.Timeline.List())[0].Edits; edits == nil || edits.Count != 1 {
		t.Errorf("got %+v", edits)
	}
}

func TestASaverThatStandsBySavesWhatAHungOneDoesNot(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.SavePoint("")
	hung := flock.New(u.Dir + "/.git/belay/watch.lock")
	u.ExpectError(hung.Lock(), nil)
	defer hung.Close()
	u.Write(".git/belay/watch.json", `{"worktrees": 1}`)

	alarmed(u)
	u.Sh("echo work >new.txt")
	awaitEdit(u, "new.txt")
}

func TestAMovedRepositoryIsLetGoAndNotMadeAgain(t *testing.T) {
	t.Parallel()
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
	old, _ := alarmed(u)
	u.Around("mv project moved")
	moved := workspacetest.OpenMirrored(u.At("../moved"))
	saver, _ := alarmed(moved)
	moved.Sh("echo work >new.txt")
	awaitEdit(moved, "new.txt")
	eventually(u, func() bool { return !saver.Status().Elsewhere && old.Status().Problem != nil })

	u.Around("git clone -q moved project")
	eventually(u, func() bool { return isProtected(old) })
}

func TestALossAndADeletedProjectRaiseAnAlarmEach(t *testing.T) {
	t.Parallel()
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh("echo notes >.gitignore; mkdir notes; echo one >notes/plan.md")
	_, alarms := alarmed(u)
	u.Sh("echo two >>notes/plan.md")
	awaitEdit(u, "notes/plan.md")

	u.Sh("git clean -qfdX")
	alarm := gittest.Receive(t, "the loss", alarms)
	if got := alarm.Message().String(); got != "Uncommitted work in 1 file disappeared. Open Belay to bring it back." {
		t.Errorf("got %q", got)
	}
	u.Around("rm -rf project")
	if alarm = gittest.Receive(t, "the deletion", alarms); alarm.Loss != nil || alarm.Project != git.Path(u.Dir) {
		t.Errorf("got %+v", alarm)
	}
	u.Revive()
	revived := workspacetest.OpenMirrored(u.Repo)
	revived.Do(workspacetest.Recover(revived.Losses()[0].ID))
	u.Expect("cat notes/plan.md", "one\ntwo")
}
