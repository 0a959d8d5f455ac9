package workspace_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

// addSubmodules publishes a commit with a submodule for each name, which the server
// has at NAME.git unless the name is "absent".
func addSubmodules(mine gittest.Repo, names string) {
	mine.Sh(`for name in ` + names + `; do
			[ $name = absent ] || git clone -q --bare ../origin.git ../$name.git
			git config -f .gitmodules submodule.$name.path $name
			git config -f .gitmodules submodule.$name.url ../$name.git
			git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),$name; mkdir $name
		done
		git add .gitmodules; git commit -qm Submodules; git push -q`)
}

func TestACloneWhoseSubmoduleIsMissingHasAllTheRest(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	addSubmodules(mine, "a absent z")
	url := serveAsOrigin(t, mine, httpBackend(mine))

	dir, err := workspace.Clone(t.Context(), url, mine.At("..").Dir, "copy", workspace.Options{})
	if !errors.Is(err, workspace.ErrCloneIncomplete) || !strings.Contains(err.Error(), "absent was not found") {
		t.Fatalf("got %v", err)
	}
	u := open(gittest.Repo{T: t, Dir: dir})
	u.Expect("cat count.txt a/count.txt z/count.txt; git status -s", "2\n2\n2")

	update := plan.NewRequest("submodule_update", nil)
	u.expectError(u.approve(u.propose(update), plan.Failed).Result.Error, write.ErrNoRepository)
	u.Sh("git clone -q --bare ../a.git ../absent.git")
	u.do(update)
	u.Expect("cat absent/count.txt", "2")
}

func TestOtherOperationsRunWhileASubmoduleAsksForAPassword(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	addSubmodules(mine, "a b")
	serveHTTP(t, mine)
	asking, goOn := make(chan struct{}, 10), make(chan struct{})
	p := &person{secret: password, asked: make(chan askpass.Kind, 10)}
	u := openWith(mine, workspace.Options{Ask: func(ctx context.Context, question askpass.Question) (string, bool) {
		asking <- struct{}{}
		<-goOn
		return p.ask(ctx, question)
	}})
	updated := u.approveInBackground(t.Context(), u.propose(plan.NewRequest("submodule_update", nil)))
	gittest.Receive(t, "the question", asking)

	u.expectError(u.CatchUp(t.Context()), nil)
	if latest := gittest.Must(u.space.Points.Latest()); latest.Outcome == recovery.Interrupted {
		t.Error("the update is taken for a crash")
	}
	u.Sh("touch mine; git update-index --cacheinfo 160000,$(git rev-parse HEAD~2),b")
	u.expectEnd(u.approveInBackground(t.Context(), u.propose(commit("mine", "mine"))), plan.Completed)
	close(goOn)

	// The second now has another commit recorded than the one that was previewed.
	u.expectError(u.expectEnd(updated, plan.Failed).Result.Error, recovery.ErrChangedMeanwhile)
	u.Expect("cat a/count.txt; ls b; git log -1 --format=%s", "2\nmine")
}
