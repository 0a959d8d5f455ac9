package workspace_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/view/conflict"
	"belay/backend/workspace"
)

const uncommitted = "git status --porcelain -uall; git diff; git diff --cached; git stash list; ls -l private | cut -c1-10"

// conflicting returns a branch that conflicts with origin/main, with every kind
// of uncommitted work and an older stash.
func conflicting(t *testing.T) user {
	t.Helper()
	repo := gittest.Awkward(t, "diverged-conflict")
	repo.Sh(`echo old >>README.md; git stash -q
		echo staged >>README.md; echo secret >private; chmod 600 private; git add README.md private; echo unstaged >>README.md
		rm src/app.txt; echo intent >intent.txt; git add -N intent.txt; echo loose >loose.txt`)
	return open(repo)
}

func take(path git.Path, side plan.Take) plan.Request {
	return plan.NewRequest("resolve", plan.Args{"path": path, "resolution": &plan.Resolution{Take: side}})
}

func (u user) situation() workspace.Situation { return gittest.Must(u.space.Situation(u.T.Context())) }

func (u user) expectStatus(of plan.Plan, want plan.Status) {
	u.T.Helper()
	if got := gittest.Must(u.space.Plans.Get(of.ID)).Status; got != want {
		u.T.Errorf("%s is %s, want %s", of.Preview.Title, got, want)
	}
}

// stoppers each stop at a conflict in the repository of [conflicting].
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
			u := conflicting(t)
			before, work := u.State(), u.Sh(uncommitted)
			stopped := u.checkRun(u.propose(req))
			if now := u.situation(); len(now.SetAside) != 1 || !slices.Equal(now.Stop.Conflicts, []git.Path{"notes.txt"}) {
				t.Fatalf("got %+v", now)
			}
			u.Expect("git stash list | wc -l; cat README.md", "1\n# Example")
			u.expectRefusal(plan.NewRequest("continue", nil), ops.ErrUnresolved)

			u.Sh("sed -i.bak '/^[<=>]/d' notes.txt; rm notes.txt.bak")
			u.checkRun(u.propose(take("notes.txt", plan.TakeFile)))
			u.expectStatus(stopped, plan.NeedsAttention)
			u.CollectGarbage()
			u.checkRun(u.propose(plan.NewRequest("continue", nil)))
			u.expectStatus(stopped, plan.Completed)
			u.Expect(uncommitted, work)

			u.do(undo)
			u.ExpectState("after the undo", before, u.State())
		})
	}
}

func TestAbortBringsWorkBackAfterARestartAndCanBeUndone(t *testing.T) {
	t.Parallel()
	for _, req := range stoppers {
		t.Run(string(req.Action), func(t *testing.T) {
			t.Parallel()
			u := conflicting(t)
			work, files := u.Sh(uncommitted+"; git rev-parse main"), u.Files()
			u.checkRun(u.propose(req))
			u.Write("notes.txt", "an hour of careful resolving\n")
			u.CollectGarbage()

			u = open(u.Repo)
			if err := u.checkRoundTrip(plan.NewRequest("abort", nil)); err != nil {
				t.Fatal(err)
			}
			u.Expect(uncommitted+"; git rev-parse main", work)
			u.ExpectState("after the abort", files, u.Files())
		})
	}
}

func TestCommittingAMergeFromTheFormBringsWorkBack(t *testing.T) {
	t.Parallel()
	u := conflicting(t)
	before, work := u.State(), u.Sh(uncommitted)
	u.checkRun(u.propose(plan.NewRequest("sync_merge", nil)))
	u.checkRun(u.propose(take("notes.txt", plan.TakeTheirs)))
	u.do(commit("My own words", "notes.txt"))
	u.Expect(uncommitted, work)
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestAnOperationThatEndedElsewhereIsNotUndoneOnAnotherBranch(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "diverged-conflict"))
	u.checkRun(u.propose(plan.NewRequest("sync_merge", nil)))
	u.Sh("git commit -qam Markers; git switch -q other")
	u.expectError(u.CatchUp(t.Context()), nil)
	u.expectRefusal(undo, recovery.ErrOtherBranch)
}

func TestSkipDropsOneCommit(t *testing.T) {
	t.Parallel()
	u := conflicting(t)
	work := u.Sh(uncommitted)
	u.checkRun(u.propose(plan.NewRequest("sync_rebase", nil)))
	u.checkRun(u.propose(plan.NewRequest("skip", nil)))
	u.Expect("git log -2 --format=%s", "Write ours.txt\nEdit notes upstream")
	u.Expect(uncommitted, work)
}

func TestAResolutionThatChangesNothingEndsACherryPick(t *testing.T) {
	t.Parallel()
	u := conflicting(t)
	stopped := u.checkRun(u.propose(plan.NewRequest("cherry_pick", plan.Args{"target": "origin/main"})))
	u.checkRun(u.propose(take("notes.txt", plan.TakeOurs)))
	u.do(plan.NewRequest("continue", nil))
	u.Expect("git rev-parse HEAD", string(stopped.Preview.Head))
}

func TestEditsMadeDuringAStopOutliveBothTheOperationAndItsUndo(t *testing.T) {
	t.Parallel()
	for _, ending := range []plan.Action{"continue", "skip", "abort"} {
		u := conflicting(t)
		stopped := u.checkRun(u.propose(plan.NewRequest("sync_rebase", nil)))
		u.checkRun(u.propose(take("notes.txt", plan.TakeTheirs)))
		u.Sh("echo meanwhile >new.txt; git show main:README.md | sed 1iMeanwhile >README.md")
		u.do(plan.NewRequest(ending, nil))
		u.Expect("cat new.txt README.md", "meanwhile\nMeanwhile\n# Example\nstaged\nunstaged")
		if ending != "abort" && !slices.Contains(u.do(undoOf(stopped)).Preview.Overwrites, "README.md") {
			t.Errorf("%s: the undo did not warn of the later edit", ending)
		}
		u.Expect("cat new.txt", "meanwhile")
	}
}

func TestWorkWaitsVisiblyWhenTheOperationEndsInATerminal(t *testing.T) {
	t.Parallel()
	u := conflicting(t)
	before, work := u.State(), u.Sh(uncommitted)
	stopped := u.checkRun(u.propose(plan.NewRequest("sync_rebase", nil)))
	u.Sh("git checkout --theirs notes.txt; git add notes.txt; git rebase --continue")
	if err := u.CatchUp(t.Context()); err != nil {
		t.Fatal(err)
	}
	u.expectStatus(stopped, plan.Completed)
	if now := u.situation(); now.Stop != nil || len(now.SetAside[0].Files) != 4 {
		t.Fatalf("got %+v", now)
	}
	u.do(plan.NewRequest("bring_back", nil))
	u.Expect(uncommitted, work)
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestWorkThatNoLongerAppliesIsAConflictAndStaysUncommitted(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "diverged"))
	u.Sh("sed -i.bak '2s/.*/mine/' notes.txt; rm notes.txt.bak")
	before := u.State()
	u.checkRun(u.propose(plan.NewRequest("sync_rebase", nil)))
	if stop := u.situation().Stop; stop.Kind != "set_aside" {
		t.Fatalf("got %+v", stop)
	}
	u.do(plan.NewRequest("abort", nil))
	u.ExpectState("after the abort", before, u.State())

	stopped := u.checkRun(u.propose(plan.NewRequest("sync_rebase", nil)))
	u.do(take("notes.txt", plan.TakeTheirs))
	u.expectStatus(stopped, plan.Completed)
	u.Expect("git status --porcelain; sed -n 2p notes.txt; ls .git | grep BELAY || true", " M notes.txt\nmine")
}

func TestEditsFollowAFileThatTheOperationChangesOrRenames(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "diverged"))
	u.Sh(`git switch -q other; git mv notes.txt moved.txt; echo last >>moved.txt; git commit -qam Move; git switch -q main
		edit() { sed -i.bak "$1" notes.txt; rm notes.txt.bak; }
		edit 5s/.*/staged/; git add notes.txt; edit 10s/.*/unstaged/`)
	u.checkRun(u.propose(plan.NewRequest("checkout", plan.Args{"target": "other"})))
	u.Expect("git status --porcelain; git diff --cached | grep '^+[a-z]'; git diff | grep '^+[a-z]'; tail -1 moved.txt", "MM moved.txt\n+staged\n+unstaged\nlast")
}

func TestEveryKindOfConflictFromATerminalCanBeResolved(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "mid-merge"))
	before := u.State()
	stop := u.situation().Stop
	if stop.Ours.Name != "main" || stop.Theirs.Name != "other" || stop.Theirs.Subject != "Change everything on other" {
		t.Errorf("got %+v", stop)
	}
	kinds := map[git.Path]conflict.Kind{}
	for _, path := range stop.Conflicts {
		kinds[path] = gittest.Must(conflict.Read(t.Context(), u.space.Repo, path, "")).Kind
		u.checkRun(u.propose(take(path, plan.TakeTheirs)))
	}
	if !maps.Equal(kinds, map[git.Path]conflict.Kind{
		"notes.txt": conflict.Text, "both-added.txt": conflict.Text, "image.bin": conflict.Binary,
		"deleted-by-us.txt": conflict.OneSided, "deleted-by-them.txt": conflict.OneSided,
		"renamed.txt": conflict.OneSided, "renamed-by-main.txt": conflict.OneSided, "renamed-by-other.txt": conflict.OneSided,
	}) {
		t.Errorf("got %v", kinds)
	}
	u.checkRun(u.propose(plan.NewRequest("continue", nil)))
	u.Expect("git status --porcelain; git diff --name-only other HEAD", "src/app.txt")
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestLinksAndSubmodulesAreResolvedByTakingASide(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 3)
	repo.Sh(`point() { ln -sfn $1 link; git add link; git update-index --add --cacheinfo 160000,$(git rev-parse $1),lib; git commit -qm $1; }
		git tag one HEAD~2; git tag two HEAD~1; git tag three; mkdir lib
		point one; git switch -qc other; point two; git switch -q main; point three`)
	u := open(repo)
	u.checkRun(u.propose(plan.NewRequest("merge", plan.Args{"target": "other"})))
	for path, want := range map[git.Path]conflict.Kind{"link": conflict.Link, "lib": conflict.Submodule} {
		if file := gittest.Must(conflict.Read(t.Context(), u.space.Repo, path, "")); file.Kind != want || file.Theirs.Text == "" {
			t.Errorf("got %+v", file)
		}
		u.checkRun(u.propose(take(path, plan.TakeTheirs)))
	}
	u.checkRun(u.propose(plan.NewRequest("continue", nil)))
	u.Expect("readlink link; git diff other HEAD", "two")
}

func TestARebaseAndASeriesFromATerminalAreFinishedAsPreviewed(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]git.Path{"mid-rebase": "notes.txt", "mid-cherry-pick": "src/app.txt"} {
		u := open(gittest.Awkward(t, name))
		before := u.State()
		u.checkRun(u.propose(take(path, plan.TakeTheirs)))
		if done := u.checkRun(u.propose(plan.NewRequest("continue", nil))); done.Status != plan.Completed {
			t.Errorf("%s: got %s", name, done.Status)
		}
		u.Expect("cat last.txt; git branch --show-current", "still to be picked\nmain")
		u.do(undo)
		u.ExpectState("after the undo", before, u.State())
	}
}

func TestAnEditedResultIsRefusedIfTheFileChangedMeanwhile(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "mid-rebase"))
	seen := gittest.Must(conflict.Read(t.Context(), u.space.Repo, "notes.txt", "")).Seen
	req := plan.NewRequest("resolve", plan.Args{
		"path":       "notes.txt",
		"resolution": plan.Resolution{Take: plan.TakeText, Text: "mine\n", Seen: seen},
	})
	u.Sh("cp notes.txt .git/was; echo from an editor >>notes.txt")
	u.expectRefusal(req, conflict.ErrEdited)
	u.Sh("cp .git/was notes.txt")
	if gittest.Must(u.Perform(t.Context(), take("notes.txt", plan.TakeFile))).Status != plan.AwaitingApproval {
		t.Error("a file with markers was staged with no warning")
	}
	u.checkRun(u.propose(req))
	u.Expect("git show :notes.txt", "mine")
}

func TestSigningThatFailsInMidRebaseLeavesAStopThatCanBeAborted(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "diverged"))
	u.Sh("echo edit >>README.md; git config commit.gpgSign true; git config gpg.program false")
	files, stopped := u.Files(), u.approve(u.propose(plan.NewRequest("sync_rebase", nil)), plan.NeedsAttention)
	if !errors.Is(stopped.Result.Error, git.ErrSigningFailed) || u.situation().Stop.Kind != "rebase" {
		t.Errorf("got %#v", stopped.Result.Error)
	}
	u.do(plan.NewRequest("abort", nil))
	u.expectStatus(stopped, plan.Cancelled)
	u.ExpectState("after the abort", files, u.Files())
}

func TestAStopInALinkedWorktreeIsItsOwn(t *testing.T) {
	t.Parallel()
	main := open(gittest.Awkward(t, "diverged-conflict"))
	main.Sh("git worktree add -q -b side ../side; cd ../side; git rebase origin/main || true")
	side := open(main.At("../side"))
	if stop := side.situation().Stop; stop.Theirs.Name != "side" || stop.Ours.Name != "origin/main" || stop.Step != 2 || main.situation().Stop != nil {
		t.Errorf("got %+v", stop)
	}
	if err := side.checkRoundTrip(plan.NewRequest("abort", nil)); err != nil {
		t.Error(err)
	}
}
