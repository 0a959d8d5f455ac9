package workspace_test

import (
	"fmt"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func TestAFetchSaysWhatItBrought(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh("git push -q origin main:old main:other")
	theirs.Sh(workspacetest.CommitFile("one") + workspacetest.CommitFile("two") + "git push -q origin main main:other main:new :old")
	u := workspacetest.Open(mine)
	for _, want := range []string{"{[{main 2}] 1 1 1}", "{[] 0 0 0}"} {
		u.Fetch()
		if got := fmt.Sprint(*gittest.Must(u.Space.Network.Last(t.Context())).Brought); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
