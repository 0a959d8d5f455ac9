package workspace_test

import (
	"errors"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestACloneWhoseSubmoduleIsMissingHasAllTheRest(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	workspacetest.AddSubmodules(mine, "a absent z")
	url := workspacetest.ServeAsOrigin(t, mine, workspacetest.HTTPBackend(mine))

	dir, err := workspace.Clone(t.Context(), url, mine.At("..").Dir, "copy", workspace.Options{})
	if !errors.Is(err, workspace.ErrCloneIncomplete) || !strings.Contains(err.Error(), "absent was not found") {
		t.Fatalf("got %v", err)
	}
	u := workspacetest.Open(gittest.Repo{T: t, Dir: dir})
	u.Expect("cat count.txt a/count.txt z/count.txt; git status -s", "2\n2\n2")

	update := plan.NewRequest("submodule_update", nil)
	u.ExpectError(u.Approve(u.Propose(update), plan.Failed).Result.Error, write.ErrNoRepository)
	u.Sh("git clone -q --bare ../a.git ../absent.git")
	u.Do(update)
	u.Expect("cat absent/count.txt", "2")
}
