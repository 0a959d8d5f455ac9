package workspace_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
)

// runElsewhere approves a request in another process, whose git is a script that
// kills that process in place of its nth command. It returns the number of
// commands from the approval on.
func (u user) runElsewhere(req plan.Request, nth int) int {
	u.Sh(fmt.Sprintf(`mkdir -p .git/bin; : >.git/calls; cat >.git/bin/git <<-END
		#!/bin/sh
		if [ -e $PWD/.git/approving ]; then echo >>$PWD/.git/calls; fi
		if [ \$(wc -l <$PWD/.git/calls) = %d ]; then kill -KILL \$PPID; exit 1; fi
		exec $(command -v git) "\$@"
		END
		chmod +x .git/bin/git`, nth))
	cmd := exec.CommandContext(u.T.Context(), os.Args[0])
	cmd.Dir = u.Dir
	cmd.Env = append(os.Environ(), "TMPDIR="+u.T.TempDir(), "PATH="+u.Dir+"/.git/bin:"+os.Getenv("PATH"), requestVariable+"="+string(gittest.Must(json.Marshal(req))))
	_ = cmd.Run() // it is meant to die
	return gittest.Must(strconv.Atoi(u.Sh("wc -l <.git/calls")))
}

// expectNothingLost starts Belay again, and takes what it offers.
func (u user) expectNothingLost(before gittest.State) {
	u.T.Helper()
	u.expectError(u.CatchUp(u.T.Context()), nil)
	req := undo
	if interrupted := u.situation().Interrupted; interrupted != nil {
		req = req.With("target", string(interrupted.Point))
	}
	if _, err := u.Preview(u.T.Context(), plan.FromUser, req); err == nil {
		u.do(req)
	} else {
		u.expectError(err, ops.ErrNothingToUndo)
	}
	after := u.State()
	for _, state := range []gittest.State{before, after} {
		delete(state, ".git/ORIG_HEAD") // git sets it before it does anything else
		delete(state, "git pseudo")
	}
	u.ExpectState("after going back", before, after)
}

func TestBelayIsKilledAtEachStage(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) user {
		repo := gittest.Awkward(t, "diverged")
		repo.Sh(edits + "; git stash -q; " + edits + "; echo end >>notes.txt")
		return open(repo)
	}
	for _, req := range []plan.Request{
		plan.NewRequest("sync_rebase", nil), hardReset("HEAD~2"), commit("Some", "README.md"), plan.NewRequest("stash_push", plan.Args{"includeUntracked": true}),
	} {
		t.Run(string(req.Action), func(t *testing.T) {
			t.Parallel()
			commands, stride := start(t).runElsewhere(req, -1), 1
			if !gittest.IsFull() {
				stride = commands / 6
			}
			for nth := commands; nth > 0; nth -= stride {
				t.Run(strconv.Itoa(nth), func(t *testing.T) {
					t.Parallel()
					u := start(t)
					before := u.State()
					// A run needs a command fewer if its files are old enough to be cached.
					if wasKilled := u.runElsewhere(req, nth) == nth; wasKilled && nth == commands && (u.CatchUp(t.Context()) != nil || u.situation().Interrupted == nil) {
						t.Error("nothing was said to be interrupted")
					}
					u.expectNothingLost(before)
				})
			}
		})
	}
}

func TestGitIsKilledInMidPick(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "diverged"))
	u.Sh(edits)
	before := u.State()
	u.Hook("prepare-commit-msg", "kill -KILL $PPID")
	u.approve(u.propose(plan.NewRequest("sync_rebase", nil)), plan.Failed)
	if now := u.situation(); now.Interrupted == nil || len(now.SetAside) != 1 {
		t.Fatalf("got %+v", now)
	}
	u.expectRefusal(plan.NewRequest("continue", nil), ops.ErrWasInterrupted)
	u.expectNothingLost(before)
}

func TestARunningOperationIsNotTakenForACrash(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Hook("pre-commit", "touch .git/running; until [ -e .git/go-on ]; do sleep 0.02; done")
	proposed, ended := u.propose(commit("Slow", "count.txt")), make(chan plan.Plan)
	go func() { ended <- gittest.Must(u.Approve(t.Context(), proposed.ID, false)) }()
	u.AwaitFile(".git/running")

	other := open(u.Repo)
	other.expectError(other.CatchUp(t.Context()), nil)
	other.save("from a hook")
	if other.situation().Interrupted != nil {
		t.Error("it was taken for a crash")
	}
	u.Write(".git/go-on", "")
	if done := gittest.Receive(t, "the commit to end", ended); done.Status != plan.Completed {
		t.Errorf("got %+v", done.Result)
	}
}
