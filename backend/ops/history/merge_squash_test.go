package history_test

import (
	"testing"

	"belay/backend/ops/history"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestABranchIsMergedWithACommitOrAsOne(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -q main")
	u.CheckRun(workspacetest.On("merge", "model").With("noFastForward", true))
	u.Expect("git log -1 --format=%s; git rev-parse HEAD^2", "Merge branch 'model'\n"+u.Sh("git rev-parse model"))

	squash := workspacetest.On("merge_squash", "ui").With("message", "All\n\n# kept")
	u.CheckRun(squash)
	u.Expect("git log -1 --format='%an%n%B' --name-only | xargs -d '\\n'", "Test User All  # kept   api1 api2 ui1 ui2")
	u.ExpectRefusal(squash, history.ErrUpToDate)
}

func TestASquashThatConflictsIsContinuedWithItsMessage(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -q main; echo ours >api1; git add api1; git commit -qm Ours")
	u.CheckRun(workspacetest.On("merge_squash", "api").With("message", "All"))
	u.CheckRun(workspacetest.Resolve("api1", "theirs"))
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git log -2 --format=%s; cat api1 model2", "All\nOurs\napi1\nmodel2")
	u.Undo()
	u.Expect("git log -1 --format=%s; git status -s", "Ours")
}
