package recovery_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestUndoingAPlanLeavesAStashThatWasMadeWhileItWasPaused(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh(`git switch -qc topic; echo theirs >1.txt; git commit -qam Theirs
		git switch -q main; echo ours >1.txt; git commit -qam Ours
		git worktree add -qb beside ../beside; echo edit >2.txt`)
	u := workspacetest.Open(repo)
	u.Approve(u.Propose(plan.Request{Steps: []plan.Request{
		plan.NewRequest("stash_push", plan.Args{"message": "The plan's"}),
		plan.NewRequest("merge", plan.Args{"target": "topic"}),
	}}), plan.NeedsAttention)
	u.Sh("cd ../beside; echo mine >2.txt; git stash push -qm Mine")

	u.Do(plan.NewRequest("abort", nil))
	u.Expect("git stash list --format=%s; git status -s", "On beside: Mine\n M 2.txt")
}

func TestWhatAPlanDiscardsBeforeItPushesIsNoLoss(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh(workspacetest.CommitFile("new") + `echo unwanted idea >idea.txt
		printf '#!/bin/sh\ntouch .git/pushing; until [ -e .git/saved ]; do sleep 0.05; done\n' >.git/hooks/pre-push
		chmod +x .git/hooks/pre-push`)
	u := workspacetest.Open(mine)
	ended := u.ApproveInBackground(t.Context(), u.Propose(plan.Request{Steps: []plan.Request{
		plan.NewRequest("discard", plan.Args{"paths": []git.Path{"idea.txt"}}),
		plan.NewRequest("push", nil),
	}}))
	u.AwaitFile(".git/pushing")
	u.SavePoint("")
	u.Sh("touch .git/saved")

	u.ExpectStatus(gittest.Receive(t, "the plan's end", ended), plan.Completed)
	u.ExpectNoAlarm()
	u.Undo()
	u.Expect("cat idea.txt", "unwanted idea")
}
