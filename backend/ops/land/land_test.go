package land_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/ops/land"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestMain(m *testing.M) { workspacetest.Main(m) }

// attempted has main one commit ahead, and beside it topic with two commits and uncommitted work.
func attempted(t *testing.T) workspacetest.User {
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git worktree add -qb topic ../topic; " + workspacetest.CommitFile("ahead") + "cd ../topic; " +
		workspacetest.CommitFile("one") + workspacetest.CommitFile("two") + "echo edit >>1.txt; echo loose >loose")
	return u
}

func landing(method string) plan.Request {
	return land.Land.Request(land.Args{Naming: land.Naming{Target: "topic"}, Onto: "main", Method: method, Message: "Topic"})
}

const (
	showLanded = "git log --first-parent --format=%s main | head -4 | paste -sd,; git show main:1.txt main:loose main:two main:ahead | xargs"
	showLeft   = "git branch --format='%(refname:short)' | xargs; git worktree list | wc -l"
)

var subjects = map[string]string{
	"merge":  "Topic,ahead,Commit 2,Commit 1",
	"squash": "Topic,ahead,Commit 2,Commit 1",
	"rebase": "Topic,two,one,ahead",
}

func TestAnAttemptLandsWholeInOnePlanAndOneUndo(t *testing.T) {
	t.Parallel()
	for method, want := range subjects {
		for _, here := range []string{"main", "elsewhere"} {
			t.Run(method+" from "+here, func(t *testing.T) {
				t.Parallel()
				u := attempted(t)
				u.Sh("git switch -qC " + here + "; echo mine >>2.txt")
				before, beside := u.State(), u.At("../topic").State()
				done := u.CheckRun(landing(method))
				if done.Preview.Destructive || done.Preview.Dropped > 0 {
					t.Errorf("it warns of a loss: %+v", done.Preview.Notes)
				}
				u.ExpectNoteContaining(done.Preview, "landed too: 1.txt, loose")
				u.Expect(showLanded, want+"\n1 edit loose two ahead")
				u.Expect("git status -s; test ! -e ../topic; git branch --list topic; git rev-list --merges --count main",
					" M 2.txt\n"+map[bool]string{true: "1", false: "0"}[method == "merge"])
				u.ExpectNoAlarm()

				u.CollectGarbage()
				u.Undo()
				u.ExpectState("after the undo", before, u.State())
				u.ExpectState("the worktree after the undo", beside, u.At("../topic").State())
			})
		}
	}
}

func TestAConflictKeepsTheWorktreeUntilItIsResolved(t *testing.T) {
	t.Parallel()
	for method := range subjects {
		for _, here := range []string{"main", "elsewhere"} {
			t.Run(method+" from "+here, func(t *testing.T) {
				t.Parallel()
				u := attempted(t)
				u.Sh("echo theirs >two; git add two; git commit -qm Theirs; git switch -qC " + here)
				before := u.State()
				for _, isAborted := range []bool{true, false} {
					proposed := u.Propose(landing(method))
					u.ExpectPaths("conflicts", proposed.Preview.Conflicts, "two")
					u.Approve(proposed, plan.NeedsAttention)
					u.Expect("cat ../topic/loose", "loose")
					if isAborted {
						u.Do(plan.NewRequest("abort", nil))
						u.ExpectState("after the abort", before, u.State())
					}
				}
				u.Sh("echo both >two; git add two")
				u.Do(plan.NewRequest("continue", nil))
				u.Expect("git show main:two main:loose | xargs; git branch --show-current; test ! -e ../topic", "both loose\n"+here)
				u.Undo()
				u.ExpectState("after the undo", before, u.State())
			})
		}
	}
}

func TestWhatAnAgentWritesMeanwhileIsNeverRemoved(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	proposed := u.Propose(landing("squash"))
	u.Space.WithdrawOutdated(t.Context())
	u.Sh("echo more >>../topic/loose")
	u.Space.WithdrawOutdated(t.Context())
	u.ExpectStatus(proposed, plan.Stale)

	u.Hook("commit-msg", "echo late >../topic/late")
	u.Approve(u.Propose(landing("squash")), plan.Failed)
	u.Expect("cat ../topic/late; rm .git/hooks/commit-msg; git reset -q --hard HEAD~; echo theirs >two; git add two; git commit -qm Theirs", "late")

	u.Approve(u.Propose(landing("squash")), plan.NeedsAttention)
	u.Sh("echo both >two; git add two; echo later >../topic/later")
	u.ExpectNoteContaining(u.Do(plan.NewRequest("continue", nil)).Preview, "topic has changed since it was landed")
	u.Expect("cat two ../topic/later; "+showLeft, "both\nlater\nmain topic\n2")
}

func TestAnAttemptStaysUnlessItsWorkHasArrived(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ method, script, action string }{
		"a skipped squash":    {"squash", "true", "skip"},
		"a skipped pick":      {"rebase", "true", "skip"},
		"an abandoned merge":  {"merge", "git merge --abort; git commit -q --allow-empty -m Other", "continue"},
		"a file that is left": {"squash", "echo both >two; git add two; git rm -qf loose", "continue"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := attempted(t)
			u.Sh("echo theirs >two; git add two; git commit -qm Theirs")
			u.Approve(u.Propose(landing(test.method)), plan.NeedsAttention)
			u.Sh(test.script)
			u.ExpectNoteContaining(u.Do(plan.NewRequest(plan.Action(test.action), nil)).Preview, "so topic is not removed")
			u.Expect("cat ../topic/loose; "+showLeft, "loose\nmain topic\n2")
		})
	}
}

func TestABranchOfTheMainWorktreeStaysIfItHasGoneOn(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	u.Sh("git worktree remove -f ../topic; echo theirs >two; git add two; git commit -qm Theirs; git switch -q topic; echo loose >loose")
	u.Approve(u.Propose(landing("squash")), plan.NeedsAttention)
	u.Sh(`git worktree add -q ../late topic; cd ../late; echo late >>one; git commit -qam Late; cd -; git worktree remove ../late
		echo both >two; git add two`)
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git log -1 --format=%s topic", "Late")
}

func TestARebaseThatConflictsPassesOverCommitsThatChangeNothing(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	u.Sh("echo theirs >two; echo one >one; git add -A; git commit -qm Theirs; git -C ../topic commit -q --allow-empty -m Empty")
	u.Approve(u.Propose(landing("rebase")), plan.NeedsAttention)
	u.Sh("echo both >two; git add two")
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git log -3 --format=%s | xargs; "+showLeft, "Topic two Theirs\nmain\n1")
}

func TestAWorktreeThatWasMovedKeepsItsRecord(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	u.Sh("mv ../topic ../moved")
	u.ExpectNoteContaining(u.Do(landing("squash")).Preview, "is missing, so only the commits land")
	u.Expect("cat two; git -C ../moved status -s", "two\n M 1.txt\n?? loose")
}

func TestALandingRunsWhereItsBranchIsCheckedOut(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	inTopic := gittest.Must(u.Space.Sibling(t.Context(), git.Path(u.At("../topic").Dir))).Pipeline
	for _, request := range []plan.Request{land.ThrowAway.Request(land.ThrowAwayArgs{Naming: land.Naming{Target: "topic"}}), landing("squash")} {
		proposed := gittest.Must(inTopic.Propose(t.Context(), plan.FromUser, request))
		u.Approve(proposed, plan.Completed)
		u.Expect(showLeft, "main\n1")
		u.Undo()
	}
	_, err := inTopic.Propose(t.Context(), plan.FromUser, workspacetest.Steps(landing("squash")))
	u.ExpectError(err, ops.ErrRunsAlone)
}

func TestWorkInTheMainWorktreeLands(t *testing.T) {
	t.Parallel()
	for method, want := range subjects {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			u := attempted(t)
			u.Sh("git worktree remove -f ../topic; git switch -q topic; echo edit >>1.txt; echo loose >loose")
			u.ExpectError(u.CheckRoundTrip(landing(method)), nil)
			u.Expect(showLanded+"; git status -sb; "+showLeft, want+"\n1 edit loose two ahead\n## main\nmain\n1")
		})
	}
}

func TestWhatMustStayIsLandedAndKept(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	u.Sh("git worktree lock ../topic; echo KEY=1 >../topic/.env")
	done := u.Do(landing("squash"))
	u.ExpectNoteContaining(done.Preview, "stays as it is")
	u.ExpectPaths("secrets", done.Preview.Secrets, ".env")
	u.Expect(showLeft+"; cat loose ../topic/loose", "main topic\n2\nloose\nloose")
	u.ExpectRefusal(landing("squash"), history.ErrUpToDate)
}

func TestAWorktreeOnNoBranchLands(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	u.Sh("git -C ../topic switch -q --detach; git branch -qD topic")
	done := u.Do(land.Land.Request(land.Args{Naming: land.Naming{Path: "../topic"}, Method: "Squash"}))
	u.ExpectSentence(done.Preview.Title, "Land topic on main, as one commit")
	u.Expect("git log -1 --format=%B; "+showLeft, "Work on topic\n\n* one\n* two\n\nmain\n1")
}

func TestALandingThatCannotBeDoneIsRefused(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	u.ExpectRefusal(landing("octopus"), land.ErrUnknownMethod)
	u.ExpectRefusal(landing("merge").With("onto", "topic"), land.ErrOnItself)
	u.ExpectRefusal(land.ThrowAway.Request(land.ThrowAwayArgs{Naming: land.Naming{Target: "main"}}), land.ErrLongLived)
	u.Sh("git -C ../topic merge -q --no-edit main")
	u.ExpectRefusal(landing("rebase"), land.ErrHasMerge)
	u.Sh("git -C ../topic bisect start")
	u.ExpectRefusal(landing("merge"), land.ErrBusy)
}

func TestAnAttemptIsThrownAwayAndBroughtBack(t *testing.T) {
	t.Parallel()
	u := attempted(t)
	beside := u.At("../topic").State()
	done := u.Do(land.ThrowAway.Request(land.ThrowAwayArgs{Naming: land.Naming{Target: "topic"}}))
	u.ExpectPaths("overwrites", done.Preview.Overwrites, "1.txt", "loose")
	u.ExpectNote(done.Preview, "2 commits will be on no branch or tag.")
	u.Expect(showLeft, "main\n1")
	u.ExpectNoAlarm()
	u.CollectGarbage()
	u.Undo()
	u.ExpectState("after the undo", beside, u.At("../topic").State())
}
