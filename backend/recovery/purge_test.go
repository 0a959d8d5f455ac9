package recovery_test

import (
	"fmt"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

func TestAPurgedPathAndADeletedPointLeaveTheStore(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.LossesAfter("mkdir keys; echo staged-secret >keys/a; git add keys; echo secret >keys/a; echo kept >1.txt")
	first := u.SavePoint("First")
	done := u.Do(plan.NewRequest("discard", plan.Args{"paths": []git.Path{"keys/a", "1.txt"}}))
	u.CollectGarbage()
	const stored = "git --git-dir .git/belay/vault.git cat-file --batch --batch-all-objects | grep -ac '^%s$' || true"
	u.Expect(fmt.Sprintf(stored, ".*secret"), "2")

	if count, err := u.Pipeline.Purge(t.Context(), "keys/"); count != 2 || err != nil {
		t.Errorf("got %d, %v", count, err)
	}
	u.Expect(fmt.Sprintf(stored, ".*secret"), "0")
	_, err := u.Pipeline.Purge(t.Context(), "keys")
	u.ExpectError(err, recovery.ErrInNoPoint)

	u.ExpectError(u.Pipeline.DeletePoints(t.Context(), []recovery.ID{recovery.ID(done.Result.RecoveryPoint)}), nil)
	u.ExpectRefusal(plan.NewRequest("undo", nil), undo.ErrNothingToUndo)
	u.Sh("mkdir -p keys; echo new >keys/a")
	u.Do(workspacetest.Restore(first))
	u.Expect("cat 1.txt keys/a", "kept\nnew")
}

func TestAPurgeReachesHistoryThatOnlyTheStoreHas(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo leaked >key; git add key; git commit -qm Key; git rm -q key; git commit -qm Remove; echo work >work.txt; git gc -q")
	point := u.SavePoint("")
	u.Sh("git reset -q --hard HEAD~2; git commit -q --allow-empty -m Rewritten; rm work.txt")
	u.CollectGarbage()

	gittest.Must(u.Pipeline.Purge(t.Context(), "key"))
	u.Expect("git --git-dir .git/belay/vault.git cat-file --batch --batch-all-objects | grep -ac leaked || true", "0")
	u.ExpectNoteContaining(u.Do(workspacetest.Restore(point)).Preview, "Only the files return.")
	u.Expect("cat work.txt; git log -1 --format=%s; git fsck", "work\nRewritten")
}
