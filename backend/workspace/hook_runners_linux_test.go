//go:build system

package workspace_test

import (
	"testing"

	"belay/backend/plan"
)

// hookRunners install the real programs, which `make test-system` puts on the PATH.
// Each has one task, the script .git/task.
var hookRunners = map[string]func(user){
	"pre-commit": func(u user) {
		u.Write(".git/pre-commit.yaml", `repos: [{repo: local, hooks: [{id: task, name: task, language: system, entry: sh .git/task}]}]`)
		u.Sh(`export PRE_COMMIT_HOME=$PWD/.git/cache
			pre-commit install --config .git/pre-commit.yaml
			sed -i "1a export PRE_COMMIT_HOME=$PRE_COMMIT_HOME" .git/hooks/pre-commit`)
	},
	"lint-staged": func(u user) {
		u.Write(".lintstagedrc.json", `{"*.txt": "sh .git/task"}`)
		u.Hook("pre-commit", "exec "+u.Sh("command -v lint-staged"))
	},
}

func withEachHookRunner(t *testing.T, test func(*testing.T, user)) {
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

func (u user) expectWorkWasHidden() {
	u.T.Helper()
	u.Expect("cat .git/seen", "1\nchosen words")
}

func TestSystemCancelLetsAHookRunnerPutWorkBack(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(t *testing.T, u user) {
		u.Write(".git/task", seeHidden+hang)
		before := withoutOrigHead(u.State())
		ended := u.cancelInHook(commitStaged)
		u.expectWorkWasHidden()
		if said(ended) != "Cancelled." {
			t.Errorf("the plan says %q", said(ended))
		}
		after := withoutOrigHead(u.State())
		delete(before, "git pseudo")
		delete(after, "git pseudo")
		u.ExpectState("after the cancel", before, after)
		u.expectNoAlarm()
	})
}

func TestSystemCancelKeepsTheFileThatWasLeftOut(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(_ *testing.T, u user) {
		u.Write(".git/task", hang)
		before := u.Files()
		u.cancelInHook(commit("One", "1.txt"))
		u.ExpectState("after the cancel", before, u.Files())
		u.expectNoAlarm()
	})
}

func TestSystemWhatAKilledHookRunnerHidIsOfferedBack(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(_ *testing.T, u user) {
		u.Sh("git checkout -q 2.txt") // only one of them hides this
		u.Write(".git/task", seeHidden+"kill -KILL $PPID")
		before := u.Files()
		failed := u.approve(u.propose(commitStaged), plan.Failed)
		u.expectWorkWasHidden()
		u.expectOffer(failed, "1.txt")
		u.ExpectState("after bringing it back", before, u.Files())
	})
}

func TestSystemAHookRunnerThatEndsByItselfRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	withEachHookRunner(t, func(_ *testing.T, u user) {
		before := u.Files()
		for _, want := range []plan.Status{plan.Failed, plan.Completed} {
			u.Write(".git/task", seeHidden+"test "+string(want)+" = completed")
			u.approve(u.propose(commitStaged), want)
			u.expectWorkWasHidden()
			u.ExpectState("after it "+string(want), before, u.Files())
			u.expectNoAlarm()
		}
	})
}
