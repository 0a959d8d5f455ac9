package commit_test

import (
	"errors"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestARefusingHookLeavesAllAsItWasAndShowsItsOutput(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "hooks"))
	before := u.State()
	failure := u.Approve(u.Propose(workspacetest.Commit("Unfinished", "notes.txt")), plan.Failed).Result.Error
	if !errors.Is(failure, write.ErrCommitRejected) || !strings.Contains(failure.Detail, "remove FIXME first") {
		t.Errorf("got %#v", failure)
	}
	u.ExpectState("after the hook refused", before, u.State())
	u.ExpectRefusal(plan.NewRequest("undo", nil), undo.ErrNothingToUndo)

	u.Do(workspacetest.Commit("Harmless", "README.md"))
	u.Expect("git log -1 --format=%s; git status --porcelain", "[TICKET-1] Harmless\nM  notes.txt")
}

func TestAFormattingHookIsReportedAndUndone(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Hook("pre-commit", "echo formatted >count.txt; git add '*.txt'")
	before := u.State()
	if u.Do(workspacetest.Commit("Edit", "count.txt")).Result.Deviation == nil {
		t.Error("the result was said to match the preview")
	}
	u.Expect("git show HEAD:count.txt; git status --porcelain", "formatted")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestCommitHooksGetWhatGitGivesThemInATerminal(t *testing.T) {
	t.Parallel()
	// Ids and the index's file differ between any two runs.
	const record = `{ echo "== ${0##*/} $*; editor $GIT_EDITOR; author $GIT_AUTHOR_NAME; prefix $GIT_PREFIX"
		sed 's/[0-9a-f]\{40,\}/ID/g'; git diff --cached --name-status; ls -d .git
		case $0 in *-msg) cat "$1";; esac; } >>.git/seen`
	const message = "  Subject \n\n\n# body\n"
	chosen := []git.Path{"count.txt"}
	for command, req := range map[string]plan.Request{
		"git commit -qm '" + message + "' count.txt":           plan.NewRequest("commit", plan.Args{"message": message, "paths": chosen}),
		"git commit -q --amend -m '" + message + "' count.txt": plan.NewRequest("amend", plan.Args{"message": message, "paths": chosen}),
		"git commit -q --amend --no-edit count.txt":            plan.NewRequest("amend", plan.Args{"paths": chosen}),
	} {
		terminal, belay := workspacetest.Edited(t), workspacetest.Edited(t)
		for _, u := range []workspacetest.User{terminal, belay} {
			for _, hook := range []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite"} {
				u.Hook(hook, record)
			}
		}
		terminal.Sh(command)
		belay.Do(req)
		const seen = "cat .git/seen; git log -1 --format=%B"
		belay.Expect(seen, terminal.Sh(seen))
	}
}
