package undo_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestRestoreMovesAndSkipsRefsAsTicked(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("git branch moved; git branch gone; git tag unwanted")
	req := workspacetest.Restore(u.SavePoint(""))
	u.Sh("git branch -f moved HEAD~1; git branch -D gone; git tag -d unwanted")
	if options := u.Propose(req).Preview.Options; len(options) != 3 || !options[0].Chosen || options[1].Chosen || !options[1].Moved {
		t.Errorf("got %+v", options)
	}
	u.Do(req.With("choices", map[git.Path]bool{"refs/heads/moved": true, "refs/tags/unwanted": false}))
	u.Expect("git for-each-ref --format='%(refname:short) %(subject)'", "gone Commit 3\nmain Commit 3\nmoved Commit 3")
}

func TestSetAsideWorkThatWouldStopWaitingIsNamed(t *testing.T) {
	t.Parallel()
	main := workspacetest.Open(gittest.Awkward(t, "diverged-conflict"))
	main.Sh("git worktree add -q -b side ../side")
	u := workspacetest.Open(main.At("../side"))
	earlier := u.SavePoint("")
	u.Sh("echo precious >>README.md")
	u.CheckRun(plan.NewRequest("merge", plan.Args{"target": "origin/main"}))

	u.ExpectPaths("an undo", u.Propose(plan.NewRequest("undo", nil)).Preview.Overwrites, "notes.txt")
	u.ExpectPaths("a restore", u.Propose(workspacetest.Restore(earlier)).Preview.Overwrites, "README.md", "notes.txt")
	removal := main.Propose(plan.NewRequest("worktree_remove", plan.Args{"target": "../side"}))
	u.ExpectPaths("a removal", removal.Preview.Overwrites, "README.md", "notes.txt")
}
