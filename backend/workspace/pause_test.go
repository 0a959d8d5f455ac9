package workspace_test

import (
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// pausedTrial is an agent's plan that has stopped at a conflict in count.txt.
type pausedTrial struct {
	workspacetest.User
	proposed plan.Plan
	// before is the state before the plan.
	before gittest.State
}

// withRivals has the branches "left" and "right", which conflict with main and with each
// other, and "aside", which does not. 1.txt and 2.txt have edits, and loose.txt is untracked.
func withRivals(t *testing.T) workspacetest.User {
	t.Helper()
	repo := gittest.WithCommits(t, 3)
	repo.Sh(`for name in left right; do git switch -qc $name main~1; echo $name >count.txt; git commit -qam $name; done
		git switch -qc aside main~1; ` + workspacetest.CommitFile("aside") + `git switch -q main
		echo edit | tee 1.txt 2.txt >loose.txt`)
	return workspacetest.Open(repo)
}

func pauseIn(u workspacetest.User, steps ...plan.Request) pausedTrial {
	u.T.Helper()
	before := u.State()
	host := u.Space.Host(plan.Proposer{Origin: plan.FromAssistant})
	proposed := gittest.Must(host.Propose(u.T.Context(), workspacetest.Steps(steps...)))
	return pausedTrial{User: u, proposed: u.Approve(proposed, plan.NeedsAttention), before: before}
}

// pausedAt commits 1.txt, and stops in an action on "left". The rest waits, and then a
// step that makes the branch "done".
func pausedAt(t *testing.T, action plan.Action, rest ...plan.Request) pausedTrial {
	t.Helper()
	steps := append([]plan.Request{workspacetest.Commit("First", "1.txt"), workspacetest.On(action, "left")}, rest...)
	return pauseIn(withRivals(t), append(steps, workspacetest.NewBranch("done"))...)
}

func (p pausedTrial) ask(action plan.Action) plan.Plan {
	p.T.Helper()
	return p.CheckRun(plan.NewRequest(action, nil))
}

func (p pausedTrial) resolve() {
	p.T.Helper()
	p.CheckRun(workspacetest.Resolve("count.txt", resolve.TakeTheirs))
}

func (p pausedTrial) expectWaiting(steps int) {
	p.T.Helper()
	if paused := p.Situation().Plan; paused == nil || len(paused.Rest) != steps {
		p.T.Fatalf("got %+v, want %d steps to wait", paused, steps)
	}
	p.ExpectStatus(p.proposed, plan.NeedsAttention)
}

// expectEnded also checks that the last step has run only if the plan has completed.
func (p pausedTrial) expectEnded(want plan.Status) {
	p.T.Helper()
	if paused := p.Situation().Plan; paused != nil {
		p.T.Errorf("it is still paused: %+v", paused)
	}
	p.ExpectStatus(p.proposed, want)
	if hasRun := p.Sh("git branch --list done") != ""; hasRun != (want == plan.Completed) {
		p.T.Errorf("it is %s, and whether its last step ran is %v", want, hasRun)
	}
	p.ExpectNoAlarm()
}

func (p pausedTrial) expectOneUndo() {
	p.T.Helper()
	p.CollectGarbage()
	p.Undo()
	p.ExpectState("after one undo", p.before, p.State())
}

func TestContinueRunsTheRestOfAPausedPlan(t *testing.T) {
	t.Parallel()
	for _, action := range []plan.Action{"merge", "rebase", "cherry_pick"} {
		t.Run(string(action), func(t *testing.T) {
			t.Parallel()
			p := pausedAt(t, action, workspacetest.Commit("Second", "2.txt"))
			if p.proposed.Result.Step != 2 || p.proposed.Preview.ResultTree != "" {
				t.Errorf("got %+v", p.proposed)
			}
			p.ExpectPaths("conflicts", p.proposed.Preview.Conflicts, "count.txt")
			p.ExpectRefusal(plan.NewRequest("continue", nil), state.ErrUnresolved)
			p.resolve()
			p.expectWaiting(2)
			p.ask("continue")
			p.Expect("git log -1 --format=%s done; git status -s", "Second\n?? loose.txt")
			p.expectEnded(plan.Completed)
			p.expectOneUndo()
		})
	}
}

func TestSkipRunsTheRestOfAPausedPlan(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "cherry_pick")
	p.ask("skip")
	p.Expect("git log -1 --format=%s done; git status -s", "First\n M 2.txt\n?? loose.txt")
	p.expectEnded(plan.Completed)
	p.expectOneUndo()
}

func TestAbortTakesBackEveryStepAndCanBeUndone(t *testing.T) {
	t.Parallel()
	for _, action := range []plan.Action{"merge", "rebase"} {
		t.Run(string(action), func(t *testing.T) {
			t.Parallel()
			p := pausedAt(t, action)
			p.resolve()
			atStop := p.State()
			aborted := p.Do(plan.NewRequest("abort", nil))
			p.ExpectState("after the abort", p.before, p.State())
			p.expectEnded(plan.Cancelled)

			p.CollectGarbage()
			p.Do(workspacetest.UndoOf(aborted))
			p.ExpectState("after undoing the abort", atStop, p.State())
			p.ask("continue")
			p.Expect("git branch --list done; git status -s", "  done\n M 2.txt\n?? loose.txt")
			p.expectOneUndo()
		})
	}
}

func TestAPlanPausesAgainAtASecondConflict(t *testing.T) {
	t.Parallel()
	for ending, want := range map[plan.Action]plan.Status{"continue": plan.Completed, "abort": plan.Cancelled} {
		t.Run(string(ending), func(t *testing.T) {
			t.Parallel()
			p := pausedAt(t, "merge", workspacetest.On("merge", "right"))
			p.resolve()
			continued := p.ask("continue")
			p.expectWaiting(1)
			p.resolve()
			p.Approve(p.Propose(plan.NewRequest("commit", plan.Args{"message": "By hand", "staged": true})), plan.NeedsAttention)
			p.ExpectStatus(continued, plan.NeedsAttention)

			p.Do(plan.NewRequest(ending, nil))
			p.ExpectStatus(continued, want)
			p.expectEnded(want)
			if ending == "continue" {
				p.Expect("git log -1 --format=%s done", "By hand")
				p.Undo()
			}
			p.ExpectState("after going back", p.before, p.State())
		})
	}
}

func TestAPausedPlanOutlastsARestart(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.CollectGarbage()
	p.User = p.Restart()
	p.resolve()
	p.User = p.Restart()
	p.ask("continue")
	p.Expect("git show done:count.txt; git status -s", "left\n M 2.txt\n?? loose.txt")
	p.ExpectNoAlarm()
	p.expectOneUndo()
}

func TestAStashThatConflictsPausesAPlan(t *testing.T) {
	t.Parallel()
	for ending, want := range map[plan.Action]plan.Status{"continue": plan.Completed, "abort": plan.Cancelled} {
		t.Run(string(ending), func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Edited(t)
			u.Sh("git stash -q; echo other >count.txt")
			p := pauseIn(u,
				workspacetest.Commit("First", "count.txt"),
				plan.NewRequest("stash_apply", nil),
				workspacetest.NewBranch("done"),
			)
			p.ExpectRefusal(plan.NewRequest("continue", nil), state.ErrUnresolved)
			p.resolve()
			p.expectWaiting(1)
			p.Do(plan.NewRequest(ending, nil))
			p.expectEnded(want)
			if ending == "continue" {
				p.Expect("cat count.txt", "edit")
				p.Undo()
			}
			p.ExpectState("after going back", p.before, p.State())
		})
	}
}

func TestTheRestWaitsAfterAStopIsFinishedInATerminal(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.Sh("echo both >count.txt; git commit -qam Merged")
	p.CatchUp()
	p.expectWaiting(1)
	if continued := p.ask("continue"); !workspacetest.HasWarning(continued.Preview, "note.ended_outside") {
		t.Errorf("got %+v", continued.Preview.Notes)
	}
	p.Expect("git log -1 --format=%s done; git status -s", "Merged\n M 2.txt\n?? loose.txt")
	p.expectEnded(plan.Completed)
	p.expectOneUndo()
}

func TestTheRestNeverRunsAfterAnAbortInATerminal(t *testing.T) {
	t.Parallel()
	for action, script := range map[plan.Action]string{
		"merge":       "git merge --abort",
		"rebase":      "git rebase --abort",
		"cherry_pick": "git reset -q --hard",
	} {
		t.Run(string(action), func(t *testing.T) {
			t.Parallel()
			p := pausedAt(t, action)
			p.Sh(script)
			p.ExpectRefusal(plan.NewRequest("continue", nil), history.ErrNotStopped)
			p.CatchUp()
			p.expectEnded(plan.Cancelled)
			p.ask("bring_back")
			p.Expect("git log -1 --format=%s; git status -s", "First\n M 2.txt\n?? loose.txt")
			p.expectOneUndo()
		})
	}
}

func TestAStopThatEndedInATerminalIsJudgedByItsOwnBranch(t *testing.T) {
	t.Parallel()
	merge := workspacetest.On("merge", "left")
	for name, request := range map[string]plan.Request{
		"alone":         merge,
		"the last step": workspacetest.Steps(workspacetest.NewBranch("first"), merge),
	} {
		for script, want := range map[string]plan.Status{
			"git merge --abort; git switch -q aside":         plan.Cancelled,
			"git commit -qam Merged; git switch -qc old @~1": plan.Completed,
		} {
			t.Run(name+": "+script, func(t *testing.T) {
				t.Parallel()
				u := withRivals(t)
				stopped := u.Approve(u.Propose(request), plan.NeedsAttention)
				u.Sh(script)
				u.CatchUp()
				u.ExpectStatus(stopped, want)
			})
		}
	}
}

func TestAResetAtTheStopEndsThePlan(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.Do(workspacetest.HardReset("HEAD"))
	p.Expect("git log -1 --format=%s; git status -s", "First\n M 2.txt\n?? loose.txt")
	p.expectEnded(plan.Cancelled)
}

func TestDroppingTheRestKeepsWhatHasRun(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.ask("drop_steps")
	p.ExpectRefusal(plan.NewRequest("drop_steps", nil), history.ErrNoWaitingSteps)
	p.resolve()
	p.ask("continue")
	p.Expect("git log -2 --first-parent --format=%s", "Merge branch 'left'\nFirst")
	p.expectEnded(plan.Cancelled)
	p.expectOneUndo()
}

func TestContinueWarnsOfATargetThatHasMoved(t *testing.T) {
	t.Parallel()
	stashing := plan.NewRequest("stash_push", plan.Args{"paths": []git.Path{"1.txt"}})
	for script, isWarned := range map[string]bool{
		"git branch unrelated":       false,
		"git branch -f aside right":  true,
		"git stash -q -- 2.txt":      true,
		"git branch -f right main~2": false,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			p := pauseIn(withRivals(t),
				stashing,
				workspacetest.On("merge", "left"),
				plan.NewRequest("stash_apply", nil),
				workspacetest.On("merge", "aside"),
			)
			p.resolve()
			p.CheckRun(plan.NewRequest("commit", plan.Args{"message": "By hand", "staged": true}))
			p.Sh(script)
			preview := p.Propose(plan.NewRequest("continue", nil)).Preview
			if workspacetest.HasWarning(preview, "note.target_moved") != isWarned {
				t.Errorf("got %+v", preview.Notes)
			}
		})
	}
}

func TestAStepThatIsNoLongerValidHoldsUpContinue(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge", workspacetest.On("merge", "aside"))
	p.resolve()
	p.Sh("git branch -D aside")
	_, err := p.Pipeline.Propose(t.Context(), plan.FromUser, plan.NewRequest("continue", nil))
	p.ExpectError(err, git.ErrUnknownRevision)
	if refusedStep(err) != 3 {
		t.Errorf("got %q", err)
	}
	p.expectWaiting(2)
}

func TestAStepThatFailsAfterContinueFailsThePlan(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge", workspacetest.Commit("Rejected", "2.txt"))
	p.resolve()
	p.Hook("commit-msg", `! grep -q Rejected "$1"`)
	p.Approve(p.Propose(plan.NewRequest("continue", nil)), plan.Failed)
	failed := gittest.Must(p.Space.Plans.Get(p.proposed.ID))
	if failed.Status != plan.Failed || !strings.Contains(workspacetest.Explanation(failed), "Step 3 (commit)") {
		t.Errorf("got %s: %s", failed.Status, workspacetest.Explanation(failed))
	}
	p.Expect("git branch --list done; git status -s", " M 2.txt\n?? loose.txt")
	p.expectOneUndo()
}

func TestAHookThatRejectsTheConclusionLeavesThePlanPaused(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.resolve()
	p.Hook("pre-commit", "exit 1")
	p.Approve(p.Propose(plan.NewRequest("continue", nil)), plan.NeedsAttention)
	p.expectWaiting(1)
	p.Hook("pre-commit", "exit 0")
	p.ask("continue")
	p.expectEnded(plan.Completed)
}

func TestAnEditMadeDuringThePauseOutlivesAbort(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.Sh("echo meanwhile | tee 3.txt >new.txt; git add new.txt")
	p.Do(plan.NewRequest("abort", nil))
	p.Expect("git status -s; cat 3.txt 1.txt", " M 1.txt\n M 2.txt\n M 3.txt\nA  new.txt\n?? loose.txt\nmeanwhile\nedit")
	p.expectEnded(plan.Cancelled)
}

func TestAbortWarnsBeforeItOverwritesAnEditMadeDuringThePause(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	p.Sh("echo meanwhile >1.txt")
	aborted := p.Do(plan.NewRequest("abort", nil))
	p.ExpectPaths("overwrites", aborted.Preview.Overwrites, "1.txt", "count.txt")
	p.Do(workspacetest.UndoOf(aborted))
	p.Expect("cat 1.txt", "meanwhile")
}

func TestOnlyOnePlanIsPausedAtATime(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "merge")
	another := workspacetest.Steps(workspacetest.NewBranch("a"), workspacetest.NewBranch("b"))
	p.ExpectRefusal(another, recovery.ErrBusy)
	p.resolve()
	p.CheckRun(plan.NewRequest("commit", plan.Args{"message": "By hand", "staged": true}))
	p.ExpectRefusal(another, ops.ErrPlanPaused)
	p.ExpectRefusal(splitCommit("2.txt", "loose.txt"), ops.ErrPlanPaused)

	// A single operation can run, and its own stop comes first.
	p.CheckRun(workspacetest.On("merge", "right"))
	if !p.Situation().Plan.IsBehindStop {
		t.Error("Abort would be taken to be about the plan")
	}
	p.Do(plan.NewRequest("abort", nil))
	p.expectWaiting(1)
	p.ask("continue")
	p.expectEnded(plan.Completed)
}

func splitCommit(paths ...git.Path) plan.Request {
	var parts []plan.CommitPart
	for _, path := range paths {
		parts = append(parts, plan.CommitPart{Message: string(path), Paths: []git.Path{path}})
	}
	return plan.NewRequest("commit", plan.Args{"commits": parts})
}

func TestASplitCommitAtThePlansOwnStopIsAPartOfIt(t *testing.T) {
	t.Parallel()
	p := pausedAt(t, "rebase")
	p.resolve()
	p.CheckRun(splitCommit("count.txt", "loose.txt"))
	p.expectWaiting(1)
	p.ask("continue")
	p.Expect("git log -4 --format=%s done", "First\nCommit 3\nloose.txt\ncount.txt")
	p.expectEnded(plan.Completed)
	p.expectOneUndo()
}

func TestAbortEndsTheStopOfAPlanWhosePointIsGone(t *testing.T) {
	t.Parallel()
	p := pauseIn(withRivals(t), workspacetest.Commit("First", "1.txt"), workspacetest.On("merge", "left"))
	p.Do(workspacetest.NewBranch("unrelated")) // the point of the latest operation cannot be deleted at a stop
	p.ExpectError(p.Pipeline.DeletePoints(t.Context(), []recovery.ID{recovery.ID(p.proposed.Result.RecoveryPoint)}), nil)
	p.Do(plan.NewRequest("abort", nil))
	p.Expect("git log -1 --format=%s; git status -s", "First\n M 2.txt\n?? loose.txt")
	p.expectEnded(plan.Cancelled)
}

func TestAbortingAnAmendmentTakesBackItsCommitToo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	before := u.State()
	u.CheckRun(workspacetest.On("amend_into", "HEAD~1").With("paths", []git.Path{"count.txt"}))
	u.Do(plan.NewRequest("abort", nil))
	u.ExpectState("after the abort", before, u.State())
	u.ExpectNoAlarm()
}

func TestUndoRemovesAWorktreeThatWasMadeBeforeThePause(t *testing.T) {
	t.Parallel()
	p := pauseIn(withRivals(t),
		plan.NewRequest("worktree_create", plan.Args{"path": "inner"}),
		workspacetest.On("merge", "left"),
	)
	p.resolve()
	p.ask("continue")
	p.expectOneUndo()
}

func TestAPlanThatWasGivenUpUnnoticedNeverCountsAsCompleted(t *testing.T) {
	t.Parallel()
	for name, giveUp := range map[string]func(pausedTrial){
		"in a terminal":      func(p pausedTrial) { p.Sh("git merge --abort") },
		"in another process": func(p pausedTrial) { workspacetest.Open(p.Repo).Undo() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := pausedAt(t, "merge")
			giveUp(p)
			p.Sh("git stash -q; git cherry-pick right || true")
			p.resolve()
			p.ask("continue")
			p.expectEnded(plan.Cancelled)
		})
	}
}
