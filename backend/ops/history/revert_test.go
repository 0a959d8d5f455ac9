package history_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestRevertingAMergeAsksForTheMainline(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "octopus"))
	u.ExpectRefusal(plan.NewRequest("revert", plan.Args{"target": "HEAD"}), history.ErrNeedsMainline)
	u.ExpectRefusal(plan.NewRequest("revert", plan.Args{"target": "HEAD", "mainline": 5}), history.ErrBadMainline)
	u.CheckRun(plan.NewRequest("revert", plan.Args{"target": "HEAD", "mainline": 2}))
	u.Expect("git diff one HEAD", "")
}

func TestARevertThatWasToOpenAnEditorKeepsNoListOfConflicts(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.Attempt("GIT_EDITOR=true git revert --edit HEAD~3 HEAD")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.CheckRun(goOn)
	u.Expect("git log -2 --format=%B | grep -v -e ^This -e '^$'", "Revert \"five\"\nRevert \"two\"")
}
