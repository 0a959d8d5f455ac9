package resolve_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/view/conflict"
	"belay/backend/workspace/workspacetest"
)

func TestEveryKindOfConflictCanBeReopened(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "mid-merge"))
	const state = "git ls-files -s; git status -s; grep -av '^[<|>]\\{7\\}' notes.txt both-added.txt image.bin deleted-by-*; ls"
	before, paths := u.Sh(state), u.Situation().Stop.Conflicts
	for _, path := range paths {
		u.ExpectRefusal(reopen(path), resolve.ErrNotResolved)
		u.CheckRun(workspacetest.Resolve(path, resolve.TakeTheirs))
	}
	for _, path := range paths {
		proposed := u.Propose(reopen(path))
		if !proposed.Preview.IsHarmless() {
			t.Errorf("a side that was taken whole is called work: %+v", proposed.Preview)
		}
		u.CheckPlan(proposed)
	}
	u.Expect(state, before)
}

func TestReopeningWarnsOfEditsAndIsAStepOfTheOperation(t *testing.T) {
	t.Parallel()
	u := withSides(t, "echo base >f", "echo ours >f", "echo theirs >f; chmod +x f")
	before := u.State()
	u.CheckRun(plan.NewRequest("merge", plan.Args{"target": "other"}))
	u.Sh("echo by hand >f; git add f")
	u.CheckRun(plan.NewRequest("abort", nil))
	expectListed(u)
	u.CheckRun(plan.NewRequest("undo", nil))
	expectListed(u, conflict.Entry{Path: "f", Resolved: true})

	proposed := u.Propose(reopen("f"))
	if !slices.Equal(proposed.Preview.Overwrites, []git.Path{"f"}) {
		t.Errorf("got %+v", proposed.Preview)
	}
	u.CheckPlan(proposed)
	u.Expect("cut -c1-7 f; test -x f", "<<<<<<<\nours\n=======\ntheirs\n>>>>>>>")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeOurs))
	u.CheckRun(plan.NewRequest("continue", nil))
	u.ExpectRefusal(reopen("f"), resolve.ErrNotResolved)
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestAConflictOfAnEarlierCommitCannotBeReopened(t *testing.T) {
	t.Parallel()
	u := withSides(t, "", "echo ours >f; save First; echo ours >g", "echo theirs | tee f >g")
	u.CheckRun(plan.NewRequest("rebase", plan.Args{"target": "other"}))
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeOurs))
	u.CheckRun(plan.NewRequest("continue", nil))
	expectListed(u, conflict.Entry{Path: "g"})
	u.ExpectRefusal(reopen("f"), resolve.ErrNotResolved)
}

func TestAConflictWithAStashIsReopenedAndStaysUncommitted(t *testing.T) {
	t.Parallel()
	u := withSides(t, "echo base | tee f g >old", "echo ours >old", "echo theirs >old")
	u.Sh(`! git merge -q other; git checkout -q --ours old; git commit -qam Merged
		echo stashed | tee f >g; git add f g; git stash -q; echo later | tee f >g; git commit -qam Later`)
	u.CheckRun(plan.NewRequest("stash_apply", nil))
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeOurs))
	expectListed(u, conflict.Entry{Path: "f", Resolved: true}, conflict.Entry{Path: "g"})
	u.CheckRun(reopen("f"))
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.CheckRun(workspacetest.Resolve("g", resolve.TakeOurs))
	u.Expect("git status -s; cat f", " M f\nstashed")
}
