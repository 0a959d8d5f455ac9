package recovery_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func TestSavingWithNothingChangedReturnsTheLatestPoint(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	first := u.SavePoint("")
	u.Sh("touch 1.txt; git status")
	if again := u.SavePoint("Named"); again != first || gittest.Must(u.Space.Points.Point(first)).Label != "Named" {
		t.Errorf("got %s after %s", again, first)
	}
	u.Sh("git add count.txt")
	if u.SavePoint("") == first {
		t.Error("staging went unnoticed")
	}
}

func TestRecoveryPointsAreHiddenAndPrivate(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Write(".env", "KEY=only-here\n")
	u.Do(workspacetest.HardReset("HEAD~1"))

	u.Expect("git log --all --format=%s; git stash list", "Commit 2\nCommit 1")
	u.Expect("ls -ld .git/belay | cut -c1-10", "drwx------")
	u.Expect(`git init -q --bare .git/mirror; git push -q --mirror .git/mirror
		for repository in .git .git/mirror; do
			git --git-dir $repository cat-file --batch-all-objects --batch | grep -ac -e only-here -e '^edit' || true
		done`, "0\n0")
}
