package protect_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// eventually waits for what the saver does.
func eventually(u workspacetest.User, holds func() bool) {
	u.T.Helper()
	gittest.Await(u.T, "the saver", holds)
}

// protected returns once each of so many worktrees has a point.
func protected(u workspacetest.User, worktrees int) (saver *protect.Saver, stop func()) {
	saver = u.Space.Saver(settings.File[settings.Settings]{}, func() {})
	saver.Upkeep = func(context.Context) {}
	ctx, cancel := context.WithCancel(u.T.Context())
	var running sync.WaitGroup
	running.Go(func() { saver.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	u.T.Cleanup(stop)
	eventually(u, func() bool { return saver.Status().Worktrees == worktrees })
	return saver, stop
}

func awaitLoss(u workspacetest.User) recovery.Moment {
	eventually(u, func() bool { return len(u.Losses()) > 0 })
	return u.Losses()[0]
}

func TestWhatAShellDestroysIsNoticedAndComesBackExactly(t *testing.T) {
	t.Parallel()
	for command, notice := range map[string]string{
		"git reset -q --hard":               "Uncommitted work in 2 files disappeared",
		"git reset -q --hard HEAD~":         "Commits and edits to 2 files disappeared",
		"git checkout -q -- .":              "Uncommitted work in 1 file disappeared",
		"git checkout -q HEAD -- 2.txt":     "Uncommitted work in 1 file disappeared",
		"git restore --staged --worktree .": "Uncommitted work in 2 files disappeared",
		"git clean -qfd":                    "Uncommitted work in 2 files disappeared",
		"git rm -qf added.txt":              "Uncommitted work in 1 file disappeared",
		"git stash drop -q":                 "The stash “WIP on main",
		"git stash drop -q 'stash@{1}'":     "The stash “WIP on main",
		"git stash clear":                   "2 branches or stashes disappeared",
		"git branch -qD topic":              "The branch topic disappeared, with 1 unmerged commit",
		"git branch -qf topic main":         "1 commit disappeared from topic",
		"rm -rf notes":                      "Uncommitted work in 1 file disappeared",
		": >2.txt":                          "Uncommitted work in 1 file disappeared",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 3))
			u.Sh(workspacetest.MakeWorkToLose)
			before := u.State()
			_, stop := protected(u, 1)
			u.Sh(command)
			loss := awaitLoss(u)
			stop()
			if !strings.HasPrefix(loss.Label, notice) {
				t.Errorf("the notice is %q", loss.Label)
			}
			u.ExpectToComeBack(loss, before)
		})
	}
}

func TestADeletedWorktreeComesBackAndTheOthersAreUntouched(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"rm -rf trees/a", "git worktree remove -f trees/a; git branch -qD a"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 2))
			u.Sh("echo trees >.gitignore; git worktree add -q trees/b; echo b >trees/b/1.txt")
			saver, stop := protected(u, 2)
			u.Sh("git worktree add -q trees/a; cd trees/a; echo staged >1.txt; git add 1.txt; echo edit >>1.txt; echo new >new.txt")
			eventually(u, func() bool { return saver.Status().Worktrees == 3 })
			a, b := u.At("trees/a"), u.At("trees/b")
			workspacetest.Open(a).LossesAfter("")
			describe := "git status -sb; git diff HEAD; cat new.txt"
			before := a.Sh(describe)
			u.Sh(command)
			loss := awaitLoss(u)
			stop()
			u.CollectGarbage()
			b.Sh("echo later >>1.txt")

			u.Do(workspacetest.Recover(loss.ID))
			a.Expect(describe, before)
			b.Expect("cat 1.txt; git status -s", "b\nlater\n M 1.txt")
			u.Sh("git fsck --no-dangling")
			u.Undo()
			u.Expect("ls trees", "b")
		})
	}
}

func TestGitNeverMeetsALockOfTheSavers(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	protected(u, 1)
	// Git stays busy until the saver has saved beside it twice, however fast the machine is.
	for n := 0; n < 100 || len(gittest.Must(u.Space.Points.Timeline.List())) < 3; n++ {
		// Any failure ends the test.
		u.Sh(fmt.Sprintf(`n=%d; echo $n >work.txt; git add -A; git status -s; git commit -qm $n; git branch b$n; git tag t$n
			git switch -q b$n; git switch -q main; git branch -qd b$n; git tag -d t$n; git pack-refs --all`, n))
	}
}

func TestOneSaverWorksAndTheNextTakesOver(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo node_modules >.gitignore; truncate -s 51M huge.bin")
	_, stopFirst := protected(u, 1)
	second, _ := protected(u, 1)
	if !second.Status().Elsewhere {
		t.Fatal("both work")
	}
	u.Sh("mkdir node_modules; touch node_modules/{1..200} 1.txt; git status -s")
	stopFirst()
	eventually(u, func() bool { return !second.Status().Elsewhere && second.Status().Worktrees == 1 })
	points := gittest.Must(u.Space.Points.Timeline.List())
	if len(points) != 1 || !slices.Equal(points[0].Skipped, []git.Path{"huge.bin"}) {
		t.Fatalf("got %+v", points)
	}

	u.Sh("echo edit >1.txt")
	eventually(u, func() bool { return len(gittest.Must(u.Space.Points.Timeline.List())) == 2 })
	if edits := gittest.Must(u.Space.Points.Timeline.List())[0].Edits; !slices.Equal(edits.Paths, []git.Path{"1.txt"}) {
		t.Errorf("got %+v", edits)
	}
}

func TestABranchMadeJustBeforeQuittingIsSaved(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	_, stop := protected(u, 1)
	u.Sh("git branch last $(git commit-tree -m Last HEAD^{tree})")
	stop()
	u.Sh("git branch -qD last")
	u.CollectGarbage()

	u.Do(workspacetest.Restore(gittest.Must(u.Space.Points.Timeline.List())[0].ID))
	u.Expect("git log -1 --format=%s last", "Last")
}
