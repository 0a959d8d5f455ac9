//go:build system

package workspace_test

import (
	"testing"

	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// hookRunners install the real programs, which `make test-system` puts on the PATH.
// Each has one task, the script .git/task.
var hookRunners = map[string]func(workspacetest.User){
	"pre-commit": func(u workspacetest.User) {
		u.Write(".git/pre-commit.yaml", `repos: [{repo: local, hooks: [{id: task, name: task, language: system, entry: sh .git/task}]}]`)
		u.Sh(`export PRE_COMMIT_HOME=$PWD/.git/cache
			pre-commit install --config .git/pre-commit.yaml
			sed -i "1a export PRE_COMMIT_HOME=$PRE_COMMIT_HOME" .git/hooks/pre-commit`)
	},
	"lint-staged": func(u workspacetest.User) {
		u.Write(".lintstagedrc.json", `{"*.txt": "sh .git/task"}`)
		u.Hook("pre-commit", "exec "+u.Sh("command -v lint-staged"))
	},
}

func withEachHookRunner(t *testing.T, test func(*testing.T, workspacetest.User)) {
	t.Helper()
	for name, install := range hookRunners {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withStagedPart(t)
			install(u)
			test(t, u)
		})
	}
}

// seeHidden records what the runner has left of the work that is not being committed.
const seeHidden = "cat 1.txt >.git/seen; "

func expectWorkWasHidden(u workspacetest.User) {
	u.T.Helper()
	u.Expect("cat .git/seen", "1\nchosen words")
}

func TestSystemCancelLetsAHookRunnerPutWorkBack(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(t *testing.T, u workspacetest.User) {
		u.Write(".git/task", seeHidden+hang)
		before := workState(u)
		ended := cancelInHook(u, commitStaged)
		expectWorkWasHidden(u)
		if workspacetest.Explanation(ended) != "Cancelled." {
			t.Errorf("the plan says %q", workspacetest.Explanation(ended))
		}
		u.ExpectState("after the cancel", before, workState(u))
		u.ExpectNoAlarm()
	})
}

func TestSystemCancelKeepsTheFileThatWasLeftOut(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(_ *testing.T, u workspacetest.User) {
		u.Write(".git/task", hang)
		before := u.Files()
		cancelInHook(u, workspacetest.Commit("One", "1.txt"))
		u.ExpectState("after the cancel", before, u.Files())
		u.ExpectNoAlarm()
	})
}

func TestSystemWhatAKilledHookRunnerHidIsOfferedBack(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(_ *testing.T, u workspacetest.User) {
		u.Sh("git checkout -q 2.txt") // only one of them hides this
		u.Write(".git/task", seeHidden+"kill -KILL $PPID")
		before := u.Files()
		failed := u.Approve(u.Propose(commitStaged), plan.Failed)
		expectWorkWasHidden(u)
		expectOffer(u, failed, "1.txt")
		u.ExpectState("after bringing it back", before, u.Files())
	})
}

func TestSystemAHookRunnerThatEndsByItselfRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(_ *testing.T, u workspacetest.User) {
		before := u.Files()
		for _, want := range []plan.Status{plan.Failed, plan.Completed} {
			u.Write(".git/task", seeHidden+"test "+string(want)+" = completed")
			u.Approve(u.Propose(commitStaged), want)
			expectWorkWasHidden(u)
			u.ExpectState("after it "+string(want), before, u.Files())
			u.ExpectNoAlarm()
		}
	})
}
