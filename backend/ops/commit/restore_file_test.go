package commit_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestOneFileIsRestoredFromACommit(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	restore := commit.RestoreFile.Request(commit.RestoreFileArgs{Target: "HEAD~2", Path: "count.txt"})
	done := u.CheckRun(restore)
	u.ExpectPaths("overwritten", done.Preview.Overwrites, "count.txt")
	u.Expect("cat count.txt; git status -s", "1\nM  count.txt")
	u.ExpectRefusal(restore, commit.ErrSameAlready)
	u.ExpectRefusal(restore.With("path", git.Path("3.txt")), commit.ErrNotInCommit)
	u.Undo()
	u.Expect("cat count.txt; git status -s", "edit\n M count.txt")
}

func TestACommitIsSignedOffOnce(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.CheckRun(workspacetest.Commit("fix: the count", "count.txt").With("signOff", true))
	u.CheckRun(plan.NewRequest("amend", plan.Args{"signOff": true}))
	u.Expect("git log -1 --format=%B", "fix: the count\n\nSigned-off-by: Test User <test@example.com>\n")
}
