package branch_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/branch"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// behind is on the branch topic with an edit, and the server's main has two new commits.
func behind(t *testing.T) workspacetest.User {
	t.Helper()
	mine, theirs := workspacetest.Team(t)
	theirs.Sh(workspacetest.CommitFile("first") + workspacetest.CommitFile("second") + "git push -q")
	mine.Sh("git switch -qc topic; echo edit >>1.txt; git fetch -q")
	return workspacetest.Open(mine)
}

func update(name string) plan.Request { return branch.Update.Request(branch.UpdateArgs{Target: name}) }

func TestABranchIsUpdatedWithoutSwitchingToIt(t *testing.T) {
	t.Parallel()
	u := behind(t)
	old := u.Sh("git rev-parse main")
	proposed := u.Propose(update("main"))
	want := plan.RefUpdate{
		Name: "refs/heads/main",
		From: plan.RefValue(old),
		To:   plan.RefValue(u.Sh("git rev-parse origin/main")),
		Tree: git.Hash(u.Sh("git rev-parse origin/main^{tree}")),
	}
	if refs := proposed.Preview.Refs; len(refs) != 1 || refs[0] != want || proposed.Preview.Added != 2 || !proposed.Preview.IsHarmless() {
		t.Fatalf("got %+v, want %+v", proposed.Preview, want)
	}

	u.Approve(proposed, plan.Completed)
	u.Expect("git rev-parse main", string(want.To))
	u.Expect("git branch --show-current; git status -s", "topic\n M 1.txt")
	u.Undo()
	u.Expect("git rev-parse main", old)
}

func TestAnUpdateThatIsNoFastForwardIsRefused(t *testing.T) {
	t.Parallel()
	u := behind(t)
	u.Sh(`git branch -q --track level origin/main
		git branch -q ahead $(git commit-tree -p origin/main -m Ahead HEAD^{tree}); git branch -qu origin/main ahead
		git branch -q diverged $(git commit-tree -p main -m Mine HEAD^{tree}); git branch -qu origin/main diverged
		git branch -q gone; git config branch.gone.remote origin; git config branch.gone.merge refs/heads/gone
		git branch -q alone
		git worktree add -q ../beside main`)
	for name, want := range map[string]error{
		"topic":    branch.ErrUpdateCurrent,
		"main":     recovery.ErrCheckedOut,
		"level":    branch.ErrAlreadyUpdated,
		"ahead":    branch.ErrAlreadyUpdated,
		"diverged": branch.ErrNoFastForward,
		"gone":     branch.ErrUpstreamGone,
		"alone":    branch.ErrNoUpstream,
		"nowhere":  state.ErrNoSuchRef,
		"":         state.ErrNeedsTarget,
	} {
		u.ExpectRefusal(update(name), want)
	}
}

func TestAnUpdateGoesStaleOnceItsBranchIsInUseOrHasMoved(t *testing.T) {
	t.Parallel()
	for _, meanwhile := range []string{"git worktree add -q ../beside main", "git branch -qf main origin/main~1"} {
		u := behind(t)
		proposed := u.Propose(update("main"))
		u.Sh(meanwhile)
		u.ExpectNotRun(proposed, plan.Stale)
	}
}

func TestALaterStepSeesTheUpdatedBranch(t *testing.T) {
	t.Parallel()
	u := behind(t)
	steps := []plan.Request{update("main"), plan.NewRequest("rebase", plan.Args{"target": "main"})}
	done := u.Do(plan.Request{Steps: steps})
	u.Expect("git rev-parse HEAD^{tree}", string(done.Preview.ResultTree))
	u.Expect("git rev-list --count HEAD...origin/main; git status -s", "0\n M 1.txt")
}

func TestAnAgentsUpdateFetchesFirst(t *testing.T) {
	t.Parallel()
	u := behind(t)
	u.Sh("git update-ref refs/remotes/origin/main main")
	agent := u.Space.Host(plan.Proposer{Origin: plan.FromAssistant})
	if added := gittest.Must(agent.Propose(t.Context(), update("main"))).Preview.Added; added != 2 {
		t.Errorf("it would add %d commits", added)
	}
}
