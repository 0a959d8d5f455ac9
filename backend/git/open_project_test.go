package git_test

import (
	"path/filepath"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestAProjectAroundABareRepositoryOpensOnItsDefaultBranch(t *testing.T) {
	t.Parallel()
	for _, pointer := range []string{"echo 'gitdir: ./.bare' >.git", "true"} {
		seed := gittest.WithCommits(t, 1)
		project := gittest.Repo{T: t, Dir: gittest.TempDir(t)}
		project.Sh("git clone -q --bare " + seed.Dir + " .bare; " + pointer)
		if _, err := git.OpenProject(t.Context(), project.Dir); err == nil {
			t.Error("it opened with no worktree")
		}
		project.Sh("git -C .bare worktree add -q ../a-topic; git -C .bare worktree add -q ../main main")
		if got := gittest.Must(git.OpenProject(t.Context(), project.Dir)).Root(); filepath.Base(got) != "main" {
			t.Errorf("got %s", got)
		}
	}
}
