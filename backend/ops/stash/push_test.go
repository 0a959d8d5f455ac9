package stash_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAStashOfChosenFilesIsOneThatGitCanApply(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "mixed-staging"))
	const status = "git status --porcelain=v2 -uall"
	before := u.Sh(status)
	u.Do(plan.NewRequest("stash_push", plan.Args{"message": "Some", "paths": []git.Path{"notes.txt", "untracked/deep/file.txt"}}))
	u.Expect("git stash show --include-untracked --name-only; git stash list", "notes.txt\nuntracked/deep/file.txt\nstash@{0}: On main: Some")
	u.Sh("git worktree add -q --detach ../clean; cd ../clean; git stash apply --index")
	u.Expect("git -C ../clean status --porcelain -uall", "MM notes.txt\n?? untracked/deep/file.txt")
	u.Do(plan.NewRequest("stash_pop", nil))
	u.Expect(status+"; git stash list", before)
}
