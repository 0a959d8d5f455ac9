package workspace_test

import (
	"context"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// failAt runs steps, which must fail in the one with this number, and say so.
func failAt(u workspacetest.User, number int, want error, steps ...plan.Request) plan.Plan {
	u.T.Helper()
	failed := u.Approve(u.Propose(workspacetest.Steps(steps...)), plan.Failed)
	u.ExpectError(failed.Result.Error, want)
	if failed.Result.Step != number || refusedStep(failed.Result.Error) != number {
		u.T.Errorf("it failed in step %d: %s", failed.Result.Step, failed.Result.Error)
	}
	return failed
}

func TestAHookThatRejectsAStepEndsThePlan(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Hook("pre-commit", "exit 1")
	before := u.State()
	commit := workspacetest.Commit("Work", "count.txt")
	failAt(u, 1, write.ErrCommitRejected, commit, workspacetest.NewBranch("last"))
	u.ExpectState("after the first step failed", before, u.State())
	u.ExpectNoAlarm()

	failed := failAt(u, 2, write.ErrCommitRejected, workspacetest.NewBranch("first"), commit, workspacetest.NewBranch("last"))
	if !strings.Contains(workspacetest.Explanation(failed), "Some changes had already been made") || u.Situation().Interrupted == nil {
		t.Errorf("got %s", workspacetest.Explanation(failed))
	}
	// Undo has no business with what only a step that never ran could have changed.
	u.Sh("git branch last")
	u.Undo()
	u.Expect("git branch; git status -s", "  last\n* main\n M count.txt")
}

const reformatCount = "echo formatted >count.txt; git add count.txt"

func TestAHookThatReformatsIsReportedAndThePlanGoesOn(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Hook("pre-commit", reformatCount)
	before := u.State()
	done := u.Do(workspacetest.Steps(workspacetest.Commit("Work", "count.txt"), workspacetest.NewBranch("last")))
	if done.Result.Deviation == nil || done.Result.Deviation.Key != "note.other_files" {
		t.Errorf("got %+v", done.Result)
	}
	u.Expect("git show last:count.txt", "formatted")
	u.ExpectNoAlarm()
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestALaterStepNeverOverwritesWhatAHookHasWritten(t *testing.T) {
	t.Parallel()
	for name, later := range map[string]plan.Request{
		"1.txt": plan.NewRequest("discard", plan.Args{"paths": []git.Path{"1.txt"}}),
		"2.txt": workspacetest.HardReset("HEAD"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Edited(t)
			u.Sh("echo edit >1.txt")
			u.Hook("post-commit", "echo unseen >"+name)
			failAt(u, 2, recovery.ErrChangedMeanwhile, workspacetest.Commit("Work", "count.txt"), later)
			u.Expect("cat "+name, "unseen")
			u.Undo()
			u.Expect("git log -1 --format=%s; cat "+name, "Commit 3\nunseen")
		})
	}
}

func TestACancelRunsNoFurtherStep(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Hook("post-commit", workspacetest.WaitForGoOn)
	before := u.State()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := u.ApproveInBackground(ctx, u.Propose(workspacetest.Steps(
		workspacetest.NewBranch("first"),
		workspacetest.Commit("Work", "count.txt"),
		workspacetest.NewBranch("last"),
	)))
	u.AwaitFile(".git/waiting")
	cancel()
	if got := gittest.Receive(t, "the plan to end", ended); got.Status != plan.Cancelled || u.Situation().Interrupted == nil {
		t.Errorf("got %s: %s", got.Status, workspacetest.Explanation(got))
	}
	u.Expect("git branch", "  first\n* main")
	expectNothingLost(u, before)
}

func TestACrashBetweenStepsIsAnnouncedAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("echo edit >1.txt")
	before := u.State()
	crashAfterCommit(u, workspacetest.Steps(
		plan.NewRequest("discard", plan.Args{"paths": []git.Path{"1.txt"}}),
		workspacetest.Commit("Work", "count.txt"),
		workspacetest.NewBranch("last"),
	))
	u.Expect("git log -1 --format=%s; git branch", "Work\n* main")
	expectNothingLost(u, before)
}

func TestStepsThatRanBeforeACrashDoNotWaitToRunAgain(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "cherry_pick", workspacetest.Commit("Work", "2.txt"))
	p.resolve()
	crashAfterCommit(p.User, plan.NewRequest("continue", nil))
	if paused := p.Situation().Plan; paused != nil {
		t.Errorf("got %+v", paused)
	}
	p.Undo()
	p.ExpectState("after the undo", withoutGitsNotes(p.before), workState(p.User))
}

// crashAfterCommit approves a request in another process, which is killed as soon as
// the commit "Work" has been made.
func crashAfterCommit(u workspacetest.User, req plan.Request) {
	u.T.Helper()
	runWithGit(u, req, `if [ "$($git log -1 --format=%s)" = Work ]; then kill -KILL $PPID; exit 1; fi`)
	u.CatchUp()
	if u.Situation().Interrupted == nil {
		u.T.Error("nothing was said to be interrupted")
	}
}

// withServer has an edit to each of 1.txt and 2.txt.
func withServer(t *testing.T) (u workspacetest.User, theirs gittest.Repo) {
	t.Helper()
	mine, theirs := workspacetest.Team(t)
	mine.Sh("echo edit | tee 1.txt >2.txt")
	return workspacetest.Open(mine), theirs
}

func pushing() plan.Request { return plan.NewRequest("push", nil) }

func TestAPlansPushesAreTakenBackWithIt(t *testing.T) {
	t.Parallel()
	first := workspacetest.Commit("First", "1.txt")
	second := workspacetest.Commit("Second", "2.txt")
	branching := plan.NewRequest("checkout", plan.Args{"name": "topic"})
	for name, test := range map[string]struct {
		steps   []plan.Request
		effects int
	}{
		"one push":     {[]plan.Request{first, pushing()}, 1},
		"one branch":   {[]plan.Request{first, pushing(), second, pushing()}, 1},
		"two branches": {[]plan.Request{first, pushing(), branching, second, pushing()}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, _ := withServer(t)
			request := workspacetest.Steps(test.steps...)
			if effects := u.Propose(request).Preview.RemoteEffects; len(effects) != test.effects || !effects[0].To.IsUnknown() {
				t.Errorf("got %+v", effects)
			}
			u.ExpectError(u.CheckRoundTrip(request), nil)
			u.Expect("git -C ../origin.git rev-parse $(git branch --show-current)", u.Sh("git rev-parse HEAD"))
			u.ExpectNoAlarm()
		})
	}
}

func TestARefusedPushEndsThePlan(t *testing.T) {
	t.Parallel()
	u, theirs := withServer(t)
	theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q")
	before := u.StateWithServer()
	failAt(u, 2, write.ErrRemoteMoved, workspacetest.Commit("First", "1.txt"), pushing(), workspacetest.NewBranch("last"))
	u.Expect("git branch; "+showServer, "* main\ntheirs")
	u.Undo()
	u.ExpectState("after the undo", before, u.StateWithServer())
	u.ExpectNoAlarm()
}

func TestUndoLeavesAPushThatSomeoneHasBuiltOn(t *testing.T) {
	t.Parallel()
	u, theirs := withServer(t)
	u.Do(workspacetest.Steps(workspacetest.Commit("First", "1.txt"), pushing()))
	theirs.Sh("git pull -q; " + workspacetest.CommitFile("theirs") + "git push -q")

	// Until a fetch, only the lease knows.
	u.Approve(u.Propose(plan.NewRequest("undo", nil)), plan.Failed)
	u.Expect("git log -1 --format=%s; "+showServer, "First\ntheirs")

	u.Fetch()
	if undone := u.Undo(); !workspacetest.HasWarning(undone.Preview, "note.push_stays") {
		t.Errorf("got %+v", undone.Preview.Notes)
	}
	u.Expect("git log -1 --format=%s; git status -s; "+showServer, "Commit 2\n M 1.txt\n M 2.txt\ntheirs")
}

func TestWhatAHookHasChangedIsNeverPushed(t *testing.T) {
	t.Parallel()
	commit := workspacetest.Commit("First", "1.txt")
	for name, steps := range map[string][]plan.Request{
		"a branch": {commit, pushing()},
		"a tag": {
			commit,
			plan.NewRequest("tag_create", plan.Args{"name": "v1"}),
			workspacetest.On("checkout", "old"),
			workspacetest.On("tag_push", "v1").With("remote", "origin"),
		},
		"a commit that is reverted": {commit, workspacetest.On("revert", "HEAD"), pushing()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, _ := withServer(t)
			u.Sh("git branch old")
			u.Hook("pre-commit", "echo unseen >1.txt; git add 1.txt")
			failAt(u, len(steps), ops.ErrStepChanged, steps...)
			u.Expect("git -C ../origin.git tag; "+showServer, "Commit 2")
		})
	}
}

func TestWhatTheUserDoesDuringAPushIsNotTakenForThePlansOwn(t *testing.T) {
	t.Parallel()
	for script, later := range map[string]plan.Request{
		"git commit -qm Meanwhile 2.txt":     plan.NewRequest("amend", plan.Args{"message": "Amended"}),
		"git stash push -qm Meanwhile 2.txt": plan.NewRequest("stash_drop", nil),
	} {
		t.Run(string(later.Action), func(t *testing.T) {
			t.Parallel()
			u, _ := withServer(t)
			u.Sh("echo edit >count.txt")
			u.Hook("pre-push", script)
			failAt(u, 4, ops.ErrStepChanged,
				plan.NewRequest("stash_push", plan.Args{"paths": []git.Path{"count.txt"}}),
				workspacetest.Commit("First", "1.txt"),
				pushing(),
				later,
			)
			u.Expect("git log --all --format=%s | grep -c Meanwhile", "1")
		})
	}
}

func TestUndoLeavesAloneAWorktreeWhoseStepNeverRan(t *testing.T) {
	t.Parallel()
	for action, test := range map[plan.Action]struct{ before, after, want string }{
		"worktree_create": {"true", "git worktree add -q ../side", "2"},
		"worktree_remove": {"git worktree add -q ../side", "git worktree remove ../side", "1"},
	} {
		t.Run(string(action), func(t *testing.T) {
			t.Parallel()
			u, _ := withServer(t)
			u.Sh(test.before)
			u.Hook("pre-commit", "exit 1")
			failAt(u, 2, write.ErrCommitRejected,
				workspacetest.NewBranch("first"),
				workspacetest.Commit("Work", "1.txt"),
				plan.NewRequest(action, plan.Args{"path": "../side"}),
			)
			u.Sh(test.after)
			u.Undo()
			u.Expect("git branch --list first; git worktree list | wc -l", test.want)
			u.ExpectNoAlarm()
		})
	}
}

// duringAPush holds a push up in its hook, for as long as something else is done.
func duringAPush(u workspacetest.User, meanwhile func()) {
	u.T.Helper()
	u.Sh("git init -q --bare .git/server; git config remote.origin.url .git/server; git tag sent main~1")
	u.Hook("pre-push", workspacetest.WaitForGoOn)
	ended := u.ApproveInBackground(u.T.Context(), u.Propose(workspacetest.On("tag_push", "sent").With("remote", "origin")))
	u.AwaitFile(".git/waiting")
	meanwhile()
	u.Write(".git/go-on", "")
	if pushed := gittest.Receive(u.T, "the push to end", ended); pushed.Status != plan.Completed {
		u.T.Fatalf("got %s: %s", pushed.Status, workspacetest.Explanation(pushed))
	}
}

func TestAPlanThatPausesDuringAPushStaysPaused(t *testing.T) {
	t.Parallel()
	u := withRivals(t)
	var p pausedTrial
	duringAPush(u, func() { p = pauseIn(u, workspacetest.On("merge", "left"), workspacetest.NewBranch("done")) })
	p.expectWaiting(1)
}

func TestAPlanThatEndsDuringAPushDoesNotWaitAgain(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.resolve()
	p.CheckRun(plan.NewRequest("commit", plan.Args{"message": "By hand", "staged": true}))
	duringAPush(p.User, func() { p.ask("continue") })
	p.expectEnded(plan.Completed)
}

func TestAPlanPushesOnEitherSideOfAPause(t *testing.T) {
	t.Parallel()
	for ending, want := range map[plan.Action]plan.Status{"continue": plan.Completed, "abort": plan.Cancelled} {
		t.Run(string(ending), func(t *testing.T) {
			t.Parallel()
			u, _ := withServer(t)
			u.Sh("git stash -q; git switch -qc left main~1; echo left >count.txt; git commit -qam left; git switch -q main; git stash pop -q")
			before := u.StateWithServer()
			syncing := plan.NewRequest("sync", nil)
			p := pauseIn(u, workspacetest.Commit("First", "1.txt"), syncing, workspacetest.On("merge", "left"), syncing, workspacetest.NewBranch("done"))
			p.resolve()
			p.Do(plan.NewRequest(ending, nil))
			p.expectEnded(want)
			if ending == "continue" {
				p.Expect(showServer, "Merge branch 'left'")
				p.Undo()
			}
			p.ExpectState("after going back", before, p.StateWithServer())
		})
	}
}
