package stash_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAStashThatConflictsStaysInTheList(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "stashes"))
	u.Sh("sed -i.bak 2s/.*/mine/ notes.txt; rm notes.txt.bak")
	u.CheckRun(plan.NewRequest("stash_pop", plan.Args{"target": "stash@{1}"}))
	if stop := u.Situation().Stop; stop.Kind != "stash" {
		t.Errorf("got %+v", stop)
	}
	u.Expect("git stash list | wc -l", "2")
}
