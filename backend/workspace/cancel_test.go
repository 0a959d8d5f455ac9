package workspace_test

import (
	"context"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestGoingBackFromACancelledStepReturnsToItsStop(t *testing.T) {
	t.Parallel()
	resume := plan.NewRequest("continue", nil)
	for _, ending := range []plan.Request{resume, plan.NewRequest("undo", nil)} {
		u := workspacetest.Stacked(t)
		u.Sh("echo edit >>five")
		before := u.State()
		u.CheckRun(u.RewriteRequest("drop two", "reword three New", "pick four", "pick five"))
		u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
		u.Hook("post-commit", "rm $0; touch .git/in-hook; sleep 600")
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			u.AwaitFile(".git/in-hook")
			cancel()
		}()
		gittest.Must(u.Pipeline.Approve(ctx, u.Propose(resume).ID, true))
		u.ExpectRefusal(resume, history.ErrWasInterrupted)

		back := u.Do(plan.NewRequest("undo", plan.Args{"target": string(u.Situation().Interrupted.Point)}))
		u.ExpectSentence(back.Preview.Title, "Undo: Continue the rebase")
		u.Expect("git status -s", "M  f")
		u.Do(ending)
		if ending.Action == "continue" {
			u.Expect("git log --format=%s main | paste -sd'|'; git status -s", "five|four|New|one\n M five")
			u.Undo()
		}
		u.ExpectState("after undoing it all", before, u.State())
	}
}
