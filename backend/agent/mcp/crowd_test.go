package mcp_test

import (
	"fmt"
	"sync"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
)

const holdUntilReleased = "until [ -e .git/go-on ]; do sleep 0.02; done"

func (w *window) slowFetches() {
	w.Sh("git config remote.origin.uploadpack 'touch .git/fetching; " + holdUntilReleased + "; git-upload-pack'")
}

func TestEightClientsReadDuringAFetchAndARebase(t *testing.T) {
	t.Parallel()
	w := newWindow(gittest.Awkward(t, "diverged"))
	w.slowFetches()
	w.Hook("post-commit", "touch .git/rebasing; "+holdUntilReleased)
	w.start()

	var slow sync.WaitGroup
	watcher := w.connect("Watcher", "").begin()
	rebase := gittest.Must(w.space.Pipeline.Propose(t.Context(), plan.FromUser, plan.NewRequest("rebase", plan.Args{"target": "origin/main"})))
	slow.Go(func() {
		if err := w.space.Network.Fetch(t.Context(), workspace.AllRemotes); err != nil {
			t.Error(err)
		}
	})
	slow.Go(func() { gittest.Must(w.space.Pipeline.Approve(t.Context(), rebase.ID, true)) })
	w.AwaitFile(".git/fetching")
	w.AwaitFile(".git/rebasing")

	everyoneReads := func() {
		var readers sync.WaitGroup
		for i := range 8 {
			readers.Go(func() {
				c := w.connect(fmt.Sprint("Reader ", i), "").begin()
				for tool, arguments := range map[string]object{
					"get_repository_status": nil, "get_commit_history": nil, "get_commit_details": {"commitId": "HEAD"},
					"get_sync_analysis": nil, "get_conflicts": nil, "list_recovery_points": nil, "workspace_snapshot": nil,
					"search_code": {"query": "line"}, "git": {"command": "diff", "target": "HEAD~..HEAD"},
				} {
					c.expect(tool, arguments, "code", nil)
				}
			})
		}
		readers.Wait()
	}
	everyoneReads() // while both are held
	watcher.expect("get_repository_status", nil, "operation", "rebase")
	w.Write(".git/go-on", "")
	everyoneReads() // and while they finish
	slow.Wait()
	watcher.expect("get_operation_status", object{"planId": rebase.ID}, "status", "completed")
}
