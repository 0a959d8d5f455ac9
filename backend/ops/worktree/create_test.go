package worktree_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

func TestWhereAWorktreeMayGo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("ln -s .git hidden; ln -s ../.. far")
	agent := u.Space.Host(plan.Proposer{Origin: plan.FromAssistant})
	for path, want := range map[git.Path]error{
		".git/tree": worktree.ErrInsideGitDir, "hidden/tree": worktree.ErrInsideGitDir, ".": recovery.ErrFolderTaken,
		"../../tree": worktree.ErrTooFar, "far/tree": worktree.ErrTooFar, "../tree": nil, "inner/tree": nil,
	} {
		_, err := agent.Propose(t.Context(), plan.NewRequest("worktree_create", plan.Args{"path": path, "name": "tree"}))
		u.ExpectError(err, want)
	}
}

func TestANewWorktreeGetsOnlyTheChosenIgnoredFiles(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`printf '.env\n*.log\ninner\n' >.gitignore; git add -A; git commit -qm Ignore; echo KEY=1 >.env; chmod 600 .env; touch a.log`)
	u.ExpectRefusal(plan.NewRequest("worktree_create", plan.Args{"path": "inner", "paths": []git.Path{"../elsewhere"}}), worktree.ErrNotIgnoredFile)
	u.Do(plan.NewRequest("worktree_create", plan.Args{"path": "inner", "paths": []git.Path{".env"}}))
	u.Expect("cd inner; git status -s --ignored; cat .env; stat -c %a .env", "!! .env\nKEY=1\n600")
}
