//go:build system

package recovery_test

import (
	"errors"
	"os"
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// smallDisk runs the test again with a disk of 40 MiB. It returns nothing to the first run.
func smallDisk(t *testing.T) (disk gittest.Repo, isThere bool) {
	const script = `mkdir ~/disk; unshare --map-root-user --mount sh -ec 'mount -t tmpfs -o size=40m tmpfs ~/disk; "$@"' sh "$@"`
	if gittest.Rerun(t, script) != "" {
		return gittest.Repo{}, false
	}
	return gittest.Repo{T: t, Dir: os.Getenv("HOME") + "/disk"}, true
}

func TestSystemBelayLeavesRoomOnADiskAndFreesItWhenItIsFull(t *testing.T) {
	t.Parallel()
	disk, isThere := smallDisk(t)
	if !isThere {
		return
	}
	disk.Sh("cp -a " + gittest.WithCommits(t, 1).Dir + " project")
	u := workspacetest.OpenMirrored(disk.At("project"))
	var points []recovery.ID
	for range 15 {
		u.Sh("head -c 4M /dev/urandom >app.db")
		points = append(points, u.SavePoint(""))
	}
	u.ExpectPaths("skipped", u.Space.Points.Timeline.Coverage().Skipped, "app.db")
	u.Sh("git add app.db; git commit -qm Mine")

	disk.Sh("cat /dev/zero >filler || true")
	if _, err := u.Space.Points.SaveAutomatically(t.Context()); !errors.Is(err, recovery.ErrDiskFull) {
		t.Errorf("got %v", err)
	}
	u.ExpectError(u.Pipeline.DeletePoints(t.Context(), points[:2]), nil)
	u.Sh("head -c 6M /dev/zero >../more")
	u.Tidy(recovery.Retention{Age: time.Hour, Bytes: 1 << 30})
	u.Sh("head -c 6M /dev/zero >../yet-more")
}

func TestSystemASecondHomeOnAnotherDiskTakesWhatNoRemoteHasFirst(t *testing.T) {
	t.Parallel()
	disk, isThere := smallDisk(t)
	if !isThere {
		return
	}
	for _, limit := range []int64{30 << 20, 2 << 20} {
		repo := workspacetest.Project(gittest.WithCommits(t, 1))
		repo.Sh(`head -c 4M /dev/urandom >old; git add old; git commit -qm Old; git rm -q old; git commit -qm Pushed
			git clone -q --bare . ../origin.git; git remote add origin ../origin.git; git fetch -q
			git config remote.origin.url "$(cd ../origin.git; pwd)"
			echo unpushed >new.txt; git add -A; git commit -qm Unpushed; echo edit >>1.txt; git gc -q`)
		rules := func() recovery.Rules { return recovery.Rules{Cap: limit} }
		u := workspacetest.OpenWith(repo, workspace.Options{Recovery: recovery.Options{Projects: mirror.Projects(disk.Dir), Rules: rules}})
		u.SavePoint("")
		u.Sh("echo later >later.txt")
		u.SavePoint("")
		u.Tidy(recovery.Retention{Bytes: limit})
		before := u.State()

		project := u.Projects().At(u.Dir)[0]
		if kept := recovery.DescribeKept([]mirror.Project{project})[0]; kept.Bytes > limit || project.IsPartial != (limit < 4<<20) {
			t.Errorf("within %d, %d bytes are kept", limit, kept.Bytes)
		}
		u.Around("rm -rf project")
		u.Revive()
		u.ExpectState("once revived", before, u.State())
	}
}
