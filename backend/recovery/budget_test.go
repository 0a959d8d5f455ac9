package recovery_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

const smallCap = 8 << 20

var keepSmall = recovery.Retention{Age: time.Hour, Bytes: smallCap}

// withSmallPoints returns three automatic points, the oldest first.
func withSmallPoints(t *testing.T) (u workspacetest.User, points []recovery.ID) {
	u = workspacetest.OpenWithRules(gittest.WithCommits(t, 1), recovery.Rules{Cap: smallCap})
	for n := range 3 {
		u.Sh(fmt.Sprintf("echo work %d >work.txt", n))
		points = append(points, gittest.Must(u.Space.Points.SaveAutomatically(t.Context())).ID)
	}
	return u, points
}

func expectWithinCap(u workspacetest.User) {
	u.T.Helper()
	if size := gittest.Must(u.Space.Points.Upkeep.Size(u.T.Context())); size > smallCap {
		u.T.Errorf("the store has %d bytes", size)
	}
}

func expectWorkToComeBack(u workspacetest.User, first recovery.ID) {
	u.T.Helper()
	u.Do(workspacetest.Restore(first).With("paths", []git.Path{"work.txt"}))
	u.Expect("cat work.txt", "work 0")
}

func TestBulkGivesWayAndIsNamed(t *testing.T) {
	t.Parallel()
	for name, bulk := range map[string]string{
		"large files": "for n in 1 2 3 4; do head -c 3M /dev/urandom >data/$n.bin; done",
		"many files":  "head -c 12M /dev/urandom | split -b 100K - data/part-",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, points := withSmallPoints(t)
			u.Sh("mkdir data; " + bulk + "; echo small >data/notes.md; git gc -q")
			point := gittest.Must(u.Space.Points.Save(t.Context(), ""))
			if skipped := point.Snapshot.Skipped; len(skipped) == 0 || slices.Contains(skipped, "data/notes.md") {
				t.Errorf("skipped %q", skipped)
			}
			u.Tidy(keepSmall)
			expectWithinCap(u)
			expectWorkToComeBack(u, points[0])
		})
	}
}

func TestAChurningFileWaitsUntilItIsQuiet(t *testing.T) {
	t.Parallel()
	u, _ := withSmallPoints(t)
	var point recovery.Point
	for range 6 {
		u.Sh("head -c 200K /dev/urandom >app.db")
		point = gittest.Must(u.Space.Points.SaveAutomatically(t.Context()))
	}
	u.ExpectPaths("skipped", point.Snapshot.Skipped, "app.db")
	if count := len(gittest.Must(u.Space.Points.Timeline.List())); count != 3+4 || !point.Snapshot.Partial {
		t.Errorf("there are %d points", count)
	}
	u.Sh("touch -d '2 minutes ago' app.db")
	u.ExpectPaths("skipped", gittest.Must(u.Space.Points.SaveAutomatically(t.Context())).Snapshot.Skipped)
}

func TestOldVersionsOfBulkGoBeforeAnyPoint(t *testing.T) {
	t.Parallel()
	for _, size := range []string{"900K", "2M"} {
		u, points := withSmallPoints(t)
		var last recovery.ID
		for range 12 {
			u.Sh("head -c " + size + " /dev/urandom >app.log")
			last = u.SavePoint("")
			if u.Space.Points.Upkeep.IsTidyDue(t.Context()) {
				u.Tidy(keepSmall)
			}
			expectWithinCap(u)
		}
		moments := gittest.Must(u.Space.Points.Timeline.List())
		if len(moments) < 3+6 || moments[0].ID != last {
			t.Errorf("%s: %d points are left", size, len(moments))
		}
		u.ExpectPaths("given way in the oldest", moments[len(moments)-4].Skipped, "app.log")
		expectWorkToComeBack(u, points[0])
	}
}

func TestNoPointGoesInVain(t *testing.T) {
	t.Parallel()
	u, points := withSmallPoints(t)
	u.Sh("head -c 5M /dev/urandom >large.bin")
	u.SavePoint("")
	u.Tidy(recovery.Retention{Age: time.Hour, Bytes: 1 << 20})
	expectWorkToComeBack(u, points[0])
}

func TestASaveAtItsDeadlineTakesSmallFilesFirst(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("head -c 9M /dev/urandom >a.bin; echo small >z.txt")
	hurried := gittest.Must(u.Space.Points.SaveQuickly(t.Context(), time.Now()))
	u.ExpectPaths("left for later", hurried.Snapshot.Skipped, "a.bin")
	if whole := gittest.Must(u.Space.Points.SaveAutomatically(t.Context())); !hurried.Snapshot.Partial || whole.Snapshot.Partial {
		t.Errorf("got %+v, then %+v", hurried.Snapshot, whole.Snapshot)
	}
}

func TestACopiedRepositorySharesItsObjectsAgain(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh("head -c 2M /dev/urandom >large; git add large; git commit -qm Large; git gc -q")
	u.SavePoint("")
	u.Around("cp -r project copy")
	copied := workspacetest.Open(u.At("../copy"))
	if !copied.Space.Points.Upkeep.IsTidyDue(t.Context()) {
		t.Error("no tidying is due")
	}
	copied.Tidy(keepSmall)
	copied.Expect("find .git/belay -type f -links 1 -size +500k", "")
}

func TestAHomeFolderGetsOnlyItsTrackedFilesSaved(t *testing.T) {
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	t.Setenv("HOME", u.Dir)
	u.Sh("mkdir .ssh; echo private-key >.ssh/id; echo private-key >.env; echo .env >.gitignore; echo edit >>1.txt")
	point := u.SavePoint("")
	u.Expect("git --git-dir .git/belay/vault.git cat-file --batch --batch-all-objects | grep -ac private-key || true", "0")

	u.Sh("git checkout -q -- 1.txt; git add .ssh")
	u.Do(workspacetest.Restore(point))
	u.Expect("cat 1.txt .ssh/id", "1\nedit\nprivate-key")
	u.ExpectPaths("unwatched", gittest.Must(u.Space.Points.Watched().IgnoredFolders(t.Context())), ".ssh")
}

func TestASaveWaitsForNeitherTidyingNorTheSearchForLosses(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.LossesAfter("echo work >new.txt")
	var locks []*flock.Flock
	for _, job := range []string{"upkeep", "check", "mirror", "queue"} {
		locks = append(locks, flock.New(u.Dir+"/.git/belay/"+job+".lock"))
		u.ExpectError(locks[len(locks)-1].Lock(), nil)
	}
	for _, step := range []string{"rm new.txt", "echo later >later.txt"} {
		u.Sh(step)
		gittest.Must(u.Space.Points.SaveQuickly(t.Context(), time.Time{}))
	}
	for _, lock := range locks {
		u.ExpectError(lock.Close(), nil)
	}
	u.ExpectError(u.Space.Points.FollowUp(t.Context()), nil)
	moments := gittest.Must(u.Space.Points.Timeline.List())
	if len(u.Losses()) != 1 || moments[2].Loss == nil {
		t.Errorf("got %+v", moments)
	}
}

func TestPointsThatAreSavedDuringTidyingStayWhole(t *testing.T) {
	t.Parallel()
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.SavePoint("")
	done := make(chan struct{})
	var tidying sync.WaitGroup
	tidying.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				u.ExpectError(u.Space.Points.Upkeep.Tidy(t.Context(), recovery.Retention{Bytes: -1}), nil)
			}
		}
	})
	// The same few texts come and go, so a save often finds one that is about to be freed.
	for n := range 12 {
		u.Sh(fmt.Sprintf("echo text %d >work.txt", n%3))
		u.SavePoint("")
		u.Expect("git --git-dir .git/belay/vault.git cat-file -p $(git hash-object work.txt)", fmt.Sprintf("text %d", n%3))
	}
	close(done)
	tidying.Wait()
	u.Around("rm -rf project")
	u.Revive()
	u.Expect("cat work.txt", "text 2")
}

func TestALongSaveStopsForOneThatWaits(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.SavePoint("")
	// Sparse files take long to read and to compress, and no room.
	u.Sh("for n in {1..60}; do echo $n >$n.bin; truncate -s 30M $n.bin; done")
	waiting := flock.New(u.Dir + "/.git/belay/waiting.lock")
	u.ExpectError(waiting.RLock(), nil)
	defer waiting.Close()
	if point := gittest.Must(u.Space.Points.SaveQuickly(t.Context(), time.Time{})); !point.Snapshot.IsCutShort {
		t.Errorf("got %+v", point.Snapshot)
	}
}
