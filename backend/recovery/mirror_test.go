package recovery_test

import (
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func mirrored(t *testing.T) workspacetest.User {
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh("echo .env >.gitignore; echo only-here >.env; head -c 1M /dev/urandom >noise")
	u.SavePoint("")
	return u
}

// countKept counts the lines that have a text, in the objects of all second homes.
func countKept(u workspacetest.User, text string) string {
	return u.Around("for vault in projects/*/.git/belay/vault.git; do git --git-dir $vault cat-file --batch --batch-all-objects; done | grep -ac " + text + " || true")
}

func TestASecondHomeOnTheSameDiskIsLinksAndPrivate(t *testing.T) {
	t.Parallel()
	u := mirrored(t)
	u.Expect("find ../projects -type f -links 1 -size +10k; ls -ld ../projects | cut -c1-10", "drwx------")
	if kept := recovery.DescribeKept(u.Projects().All()); len(kept) != 1 || kept[0].Missing || kept[0].Bytes < 1<<20 || kept[0].LastSaved.IsZero() {
		t.Errorf("got %+v", kept)
	}
}

func TestAMovedProjectIsTheSameAndACopyIsAnother(t *testing.T) {
	t.Parallel()
	u := mirrored(t)
	id := u.Projects().All()[0].ID()
	moved, copied := u.At("../moved"), u.At("../copy")
	u.Around("mv project moved")
	if _, err := u.Space.Points.Save(t.Context(), ""); err == nil || u.Around("ls") != "moved\nprojects" {
		t.Errorf("saving where it was gives %v, and leaves %q", err, u.Around("ls"))
	}
	workspacetest.OpenMirrored(moved).SavePoint("")
	u.Around("cp -a moved copy")
	workspacetest.OpenMirrored(copied).SavePoint("")

	if all := u.Projects().All(); len(all) != 2 || u.Projects().At(moved.Dir)[0].ID() != id || len(u.Projects().Missing()) > 0 {
		t.Errorf("got %+v", all)
	}
}

func TestDamageToTheStoreDoesNotSpreadToItsSecondHome(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{"rm -rf .git/belay", "rm -rf .git/belay/points", "rm -rf .git/belay/vault.git"} {
		u := mirrored(t)
		u.Sh(damage + "; rm .env")
		u.SavePoint("")
		u.Tidy(recovery.Retention{Age: time.Hour, Bytes: 1 << 30})
		if count := countKept(u, "only-here"); count != "1" {
			t.Errorf("after %s, the text is kept %s times", damage, count)
		}
	}
}

func TestWhatIsDeletedOrPurgedLeavesEverySecondHome(t *testing.T) {
	t.Parallel()
	u := mirrored(t)
	first := u.SavePoint("")
	u.Sh("rm noise")
	u.SavePoint("")
	u.ExpectError(u.Pipeline.DeletePoints(t.Context(), []recovery.ID{first, u.Losses()[0].ID}), nil)
	u.Expect("find ../projects -size +500k", "")

	u.Around("git clone -q project fresh; cp project/.{env,gitignore} fresh; rm -rf project; mv fresh project")
	clone := workspacetest.OpenMirrored(u.Repo)
	clone.SavePoint("")
	if count, err := clone.Pipeline.Purge(t.Context(), ".env"); count != 2 || err != nil || countKept(u, "only-here") != "0" {
		t.Errorf("got %d, %v", count, err)
	}
	old := u.At("../old")
	gittest.Must(u.TryRevive(old.Dir))
	old.Expect("git fsck; git log --format=%s; ls -A", "Commit 1\n.git\n.gitignore\n1.txt\ncount.txt")
}

func TestADeletedProjectExpiresUnlessAPointIsPinned(t *testing.T) {
	t.Parallel()
	for _, isPinned := range []bool{false, true} {
		u := mirrored(t)
		u.ExpectError(u.Space.Points.Pin(t.Context(), u.SavePoint(""), isPinned), nil)
		expire := func(age time.Duration) int {
			u.ExpectError(recovery.ExpireKept(t.Context(), u.Projects(), age), nil)
			return len(u.Projects().All())
		}
		whileThere := expire(0) + expire(0)
		u.Around("rm -rf project")
		whileYoung := expire(0) + expire(time.Hour) // its age counts from the first of these
		if left := expire(0); whileThere != 2 || whileYoung != 2 || (left == 1) != isPinned {
			t.Errorf("pinned: %v: got %d, %d and %d", isPinned, whileThere, whileYoung, left)
		}
	}
}

func TestAProjectCanHaveASecondHomeInEachOfTwoFolders(t *testing.T) {
	t.Parallel()
	u := mirrored(t)
	other := workspacetest.OpenWith(u.Repo, workspace.Options{Recovery: recovery.Options{Projects: mirror.Projects(t.TempDir())}})
	for _, user := range []workspacetest.User{other, u, other} {
		user.LossesAfter("echo edit >>1.txt")
		if len(user.Projects().All()) != 1 || len(u.Projects().Missing()) > 0 {
			t.Fatalf("got %+v", user.Projects().All())
		}
	}
}
