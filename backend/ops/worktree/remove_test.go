package worktree_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAWorktreesIgnoredFilesAreSavedUpToALimitAndTheRestNamed(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "worktrees"))
	const folder = "../.support/worktrees/dirty"
	u.At(folder).Sh("printf '.env\\nbuild\\n' >.gitignore; echo KEY=1 >.env; mkdir build; truncate -s 201M build/huge")
	preview := u.Do(plan.NewRequest("worktree_remove", plan.Args{"path": folder})).Preview
	u.ExpectNoteContaining(preview, "build cannot be saved")
	u.ExpectPaths("overwrites", preview.Overwrites, ".env", ".gitignore", "build", "notes.txt", "untracked.txt")
	u.Sh("git branch -qD other")
	u.CollectGarbage()
	u.Undo()
	u.At(folder).Expect("cat .env; git status --porcelain --branch", "KEY=1\n## other\n M notes.txt\n?? .gitignore\n?? untracked.txt")
}

func TestAWorktreeWhoseFolderHasGoneShowsAsMissingAndCanBeRemoved(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "worktrees"))
	worktrees := gittest.Must(u.Space.Repo.Worktrees(t.Context()))
	missing := worktrees[slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Missing })]
	if err := u.CheckRoundTrip(plan.NewRequest("worktree_remove", plan.Args{"path": missing.Path})); err != nil {
		t.Error(err)
	}
	u.ExpectRefusal(plan.NewRequest("worktree_remove", plan.Args{"path": "../.support/worktrees/locked"}), worktree.ErrWorktreeLocked)
	u.ExpectRefusal(plan.NewRequest("worktree_remove", plan.Args{"path": "."}), worktree.ErrWorktreeInUse)
}
