package workspace_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// runElsewhere approves a request in another process, whose git is a script that
// kills that process in place of its nth command. It returns the number of
// commands from the approval on.
func runElsewhere(u workspacetest.User, req plan.Request, nth int) int {
	u.Write(".git/calls", "")
	runWithGit(u, req, fmt.Sprintf(`if [ -e $top/.git/approving ]; then echo >>$top/.git/calls; fi
		if [ $(wc -l <$top/.git/calls) = %d ]; then kill -KILL $PPID; exit 1; fi`, nth))
	return gittest.Must(strconv.Atoi(u.Sh("wc -l <.git/calls")))
}

// runWithGit approves a request in another process, which runs a script before each of
// its git commands. In that, $top is the worktree and $git is the real git.
func runWithGit(u workspacetest.User, req plan.Request, script string) {
	u.Sh(`mkdir -p .git/bin; printf '#!/bin/sh\ntop=%q git=%q\n' "$PWD" "$(command -v git)" >.git/bin/git
		cat >>.git/bin/git <<-'END'
		` + script + `
		exec "$git" "$@"
		END
		chmod +x .git/bin/git`)
	cmd := exec.CommandContext(u.T.Context(), os.Args[0])
	cmd.Dir = u.Dir
	cmd.Env = append(os.Environ(),
		"TMPDIR="+u.T.TempDir(),
		"PATH="+u.Dir+"/.git/bin:"+os.Getenv("PATH"),
		requestVariable+"="+workspacetest.Describe(req),
	)
	_ = cmd.Run() // it is meant to die
}

// expectNothingLost starts Belay again, and takes what it offers.
func expectNothingLost(u workspacetest.User, before gittest.State) {
	u.T.Helper()
	u.CatchUp()
	req := plan.NewRequest("undo", nil)
	if interrupted := u.Situation().Interrupted; interrupted != nil {
		req = req.With("target", string(interrupted.Point))
	}
	if _, err := u.Pipeline.Preview(u.T.Context(), plan.FromUser, req); err == nil {
		u.Do(req)
	} else {
		u.ExpectError(err, undo.ErrNothingToUndo)
	}
	u.ExpectState("after going back", withoutGitsNotes(before), workState(u))
}

func TestBelayIsKilledAtEachStage(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) workspacetest.User {
		repo := gittest.Awkward(t, "diverged")
		repo.Sh(edits + "; git stash -q; " + edits + "; echo end >>notes.txt")
		return workspacetest.Open(repo)
	}
	for _, req := range []plan.Request{
		plan.NewRequest("sync_rebase", nil),
		workspacetest.HardReset("HEAD~2"),
		workspacetest.Commit("Some", "README.md"),
		plan.NewRequest("stash_push", plan.Args{"includeUntracked": true}),
	} {
		t.Run(string(req.Action), func(t *testing.T) {
			t.Parallel()
			commands := runElsewhere(start(t), req, -1)
			stride := 1
			if !gittest.IsFull() {
				stride = commands / 6
			}
			for nth := commands; nth > 0; nth -= stride {
				t.Run(strconv.Itoa(nth), func(t *testing.T) {
					t.Parallel()
					u := start(t)
					before := u.State()
					// A run needs a command fewer if its files are old enough to be cached.
					wasKilled := runElsewhere(u, req, nth) == nth
					if wasKilled && nth == commands {
						u.CatchUp()
						if u.Situation().Interrupted == nil {
							t.Error("nothing was said to be interrupted")
						}
					}
					expectNothingLost(u, before)
				})
			}
		})
	}
}

func TestGitIsKilledInMidPick(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "diverged"))
	u.Sh(edits)
	before := u.State()
	u.Hook("prepare-commit-msg", "kill -KILL $PPID")
	u.Approve(u.Propose(plan.NewRequest("sync_rebase", nil)), plan.Failed)
	if now := u.Situation(); now.Interrupted == nil || len(now.SetAside) != 1 {
		t.Fatalf("got %+v", now)
	}
	u.ExpectRefusal(plan.NewRequest("continue", nil), history.ErrWasInterrupted)
	expectNothingLost(u, before)
}

func TestARunningOperationIsNotTakenForACrash(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Hook("pre-commit", workspacetest.WaitForGoOn)
	proposed := u.Propose(workspacetest.Commit("Slow", "count.txt"))
	ended := make(chan plan.Plan)
	go func() { ended <- gittest.Must(u.Pipeline.Approve(t.Context(), proposed.ID, false)) }()
	u.AwaitFile(".git/waiting")

	other := workspacetest.Open(u.Repo)
	other.CatchUp()
	other.SavePoint("from a hook")
	if other.Situation().Interrupted != nil {
		t.Error("it was taken for a crash")
	}
	u.Write(".git/go-on", "")
	if done := gittest.Receive(t, "the commit to end", ended); done.Status != plan.Completed {
		t.Errorf("got %+v", done.Result)
	}
}
