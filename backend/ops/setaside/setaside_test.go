package setaside_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// stoppers each stop at a conflict in the repository of [workspacetest.Conflicting].
var stoppers = []plan.Request{
	plan.NewRequest("sync_merge", nil),
	plan.NewRequest("sync_rebase", nil),
	plan.NewRequest("cherry_pick", plan.Args{"target": "origin/main"}),
}

func TestWorkIsSetAsideThroughAConflictAndOneUndoTakesAllBack(t *testing.T) {
	t.Parallel()
	for _, req := range stoppers {
		t.Run(string(req.Action), func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Conflicting(t)
			before, work := u.State(), u.Sh(workspacetest.ShowUncommitted)
			stopped := u.CheckRun(req)
			if now := u.Situation(); len(now.SetAside) != 1 || !slices.Equal(now.Stop.Conflicts, []git.Path{"notes.txt"}) {
				t.Fatalf("got %+v", now)
			}
			u.Expect("git stash list | wc -l; cat README.md", "1\n# Example")
			u.ExpectRefusal(plan.NewRequest("continue", nil), state.ErrUnresolved)

			u.Sh("sed -i.bak '/^[<=>]/d' notes.txt; rm notes.txt.bak")
			u.CheckRun(workspacetest.Resolve("notes.txt", resolve.TakeFile))
			u.ExpectStatus(stopped, plan.NeedsAttention)
			u.CollectGarbage()
			u.CheckRun(plan.NewRequest("continue", nil))
			u.ExpectStatus(stopped, plan.Completed)
			u.Expect(workspacetest.ShowUncommitted, work)

			u.Undo()
			u.ExpectState("after the undo", before, u.State())
		})
	}
}

func TestAbortBringsWorkBackAfterARestartAndCanBeUndone(t *testing.T) {
	t.Parallel()
	for _, req := range stoppers {
		t.Run(string(req.Action), func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Conflicting(t)
			work, files := u.Sh(workspacetest.ShowUncommitted+"; git rev-parse main"), u.Files()
			u.CheckRun(req)
			u.Write("notes.txt", "an hour of careful resolving\n")
			u.CollectGarbage()

			u = workspacetest.Open(u.Repo)
			if err := u.CheckRoundTrip(plan.NewRequest("abort", nil)); err != nil {
				t.Fatal(err)
			}
			u.Expect(workspacetest.ShowUncommitted+"; git rev-parse main", work)
			u.ExpectState("after the abort", files, u.Files())
		})
	}
}

func TestCommittingAMergeFromTheFormBringsWorkBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Conflicting(t)
	before, work := u.State(), u.Sh(workspacetest.ShowUncommitted)
	u.CheckRun(plan.NewRequest("sync_merge", nil))
	u.CheckRun(workspacetest.Resolve("notes.txt", resolve.TakeTheirs))
	u.Do(workspacetest.Commit("My own words", "notes.txt"))
	u.Expect(workspacetest.ShowUncommitted, work)
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestEditsMadeDuringAStopOutliveBothTheOperationAndItsUndo(t *testing.T) {
	t.Parallel()
	for _, ending := range []plan.Action{"continue", "skip", "abort"} {
		u := workspacetest.Conflicting(t)
		stopped := u.CheckRun(plan.NewRequest("sync_rebase", nil))
		u.CheckRun(workspacetest.Resolve("notes.txt", resolve.TakeTheirs))
		u.Sh("echo meanwhile >new.txt; git show main:README.md | sed 1iMeanwhile >README.md")
		u.Do(plan.NewRequest(ending, nil))
		u.Expect("cat new.txt README.md", "meanwhile\nMeanwhile\n# Example\nstaged\nunstaged")
		if ending != "abort" && !slices.Contains(u.Do(workspacetest.UndoOf(stopped)).Preview.Overwrites, "README.md") {
			t.Errorf("%s: the undo did not warn of the later edit", ending)
		}
		u.Expect("cat new.txt", "meanwhile")
	}
}

func TestWorkThatNoLongerAppliesIsAConflictAndStaysUncommitted(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "diverged"))
	u.Sh("sed -i.bak '2s/.*/mine/' notes.txt; rm notes.txt.bak")
	before := u.State()
	u.CheckRun(plan.NewRequest("sync_rebase", nil))
	if stop := u.Situation().Stop; stop.Kind != "set_aside" {
		t.Fatalf("got %+v", stop)
	}
	u.Do(plan.NewRequest("abort", nil))
	u.ExpectState("after the abort", before, u.State())

	stopped := u.CheckRun(plan.NewRequest("sync_rebase", nil))
	u.Do(workspacetest.Resolve("notes.txt", resolve.TakeTheirs))
	u.ExpectStatus(stopped, plan.Completed)
	u.Expect("git status --porcelain; sed -n 2p notes.txt; ls .git | grep BELAY || true", " M notes.txt\nmine")
}

func TestEditsFollowAFileThatTheOperationChangesOrRenames(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "diverged"))
	u.Sh(`git switch -q other; git mv notes.txt moved.txt; echo last >>moved.txt; git commit -qam Move; git switch -q main
		edit() { sed -i.bak "$1" notes.txt; rm notes.txt.bak; }
		edit 5s/.*/staged/; git add notes.txt; edit 10s/.*/unstaged/`)
	u.CheckRun(plan.NewRequest("checkout", plan.Args{"target": "other"}))
	u.Expect("git status --porcelain; git diff --cached | grep '^+[a-z]'; git diff | grep '^+[a-z]'; tail -1 moved.txt", "MM moved.txt\n+staged\n+unstaged\nlast")
}
