package recovery_test

import (
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func TestAGlanceMissesNoChange(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(workspacetest.Project(gittest.WithCommits(t, 2)))
	u.Sh(`printf 'node_modules\n*.o\nnotes\n' >.gitignore; mkdir empty node_modules build notes; touch node_modules/x build/a.o notes/a
		ln -s 1.txt link; for n in 1 2; do echo $n >>2.txt; git stash -q; done; git worktree add -q ../side`)
	isSkipped := func() bool { return gittest.Must(u.Space.Points.SaveIfChanged(t.Context(), time.Time{})).ID == "" }
	for _, change := range []string{
		"cp -p 1.txt ../old; echo 9 >1.txt; touch -r ../old 1.txt",
		"echo new >empty/new",
		"echo source >build/a.c",
		"echo more >notes/a",
		"chmod +x 2.txt",
		"ln -sfn 2.txt link",
		"rm 2.txt",
		"git add empty/new", // git itself may not see that 1.txt has changed
		"git branch topic",
		"git stash drop -q stash@{1}",
		"git config user.name Other",
		"git add -f node_modules/x",
		"echo edit >node_modules/x",
		"rm -rf ../side",
	} {
		gittest.Await(t, "a glance that finds nothing", isSkipped)
		before := u.Space.Points.NewestID()
		u.Sh(change)
		if isSkipped() || u.Space.Points.NewestID() == before {
			t.Fatalf("%s was not saved", change)
		}
	}
}
