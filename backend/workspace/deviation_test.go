package workspace_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAResultThatDiffersFromItsPreviewSaysHow(t *testing.T) {
	t.Parallel()
	// Each hook acts once, on the first commit that is made after the conflict.
	for want, meddling := range map[string]string{
		"The message of “three” differs from the preview, perhaps because of a hook.":      "git commit --amend -m Other",
		"“three” has another author or date than it had, perhaps because of a hook.":       "git commit --amend --no-edit --reset-author",
		"The files in “three” differ from the preview, perhaps because of a hook.":         "touch x; git add x; git commit --amend --no-edit",
		"The commits are not the ones that the preview showed, perhaps because of a hook.": "git commit --allow-empty -m Extra",
		"“one” is no longer on the branch, though the preview left it alone.":              "git reset --soft HEAD~; git commit --amend -m three",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Stacked(t)
			u.CheckRun(u.RewriteRequest("drop two", "pick three", "drop four", "drop five"))
			u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
			u.Hook("post-commit", "rm $0; unset GIT_INDEX_FILE GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE; "+meddling)
			deviation := u.Do(plan.NewRequest("continue", nil)).Result.Deviation
			if deviation == nil {
				t.Fatal("no deviation")
			}
			u.ExpectSentence(*deviation, want)
		})
	}
}

func TestCommitsMadeBeforeAStopAreComparedAtTheStop(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.Hook("prepare-commit-msg", `grep -q five "$1" && echo Other >"$1"; true`)
	stopped := u.Approve(u.Propose(u.RewriteRequest("pick five", "pick three", "drop two", "pick four")), plan.NeedsAttention)
	if stopped.Result.Deviation == nil {
		t.Error("no deviation")
	}
}

func TestAHookThatChangesTheMessageOfACommitIsNoticed(t *testing.T) {
	t.Parallel()
	for _, action := range []plan.Action{"commit", "amend"} {
		u := workspacetest.Open(gittest.WithCommits(t, 1))
		u.Write("1.txt", "edit\n")
		u.Hook("commit-msg", `echo Other >"$1"`)
		req := workspacetest.Commit("Mine", "1.txt")
		req.Action = action
		if deviation := u.Do(req).Result.Deviation; deviation == nil || deviation.Key != "note.other_message" {
			t.Errorf("%s: got %v", action, deviation)
		}
	}
}

func TestAMessageInAnotherEncodingIsNoDeviation(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.Sh(`git config i18n.commitEncoding ISO-8859-1
		git switch -qc topic origin/main; echo topic >f; git commit -qam "$(printf 'caf\351')"; git switch -q main`)
	u.CheckRun(plan.NewRequest("cherry_pick", plan.Args{"target": "topic"}))
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.CheckRun(plan.NewRequest("continue", nil))
	u.Expect("git log -1 --encoding=UTF-8 --format=%s", "café")
}
