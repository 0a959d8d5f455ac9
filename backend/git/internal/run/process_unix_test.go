//go:build unix

package run_test

import (
	"context"
	"errors"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/internal/run"
)

// cancelCommit cancels a commit once its hook has made the file .git/started.
func cancelCommit(t *testing.T, hook string) gittest.Repo {
	t.Helper()
	repo := gittest.WithCommits(t, 1)
	repo.Write("count.txt", "edited\n")
	repo.Hook("pre-commit", hook)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		repo.AwaitFile(".git/started")
	}()
	_, err := run.Writer(repo.Dir).Run(ctx, run.Command{Name: "commit", Flags: []string{"--all", "-mx"}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	repo.Expect("find .git -name '*.lock'; git rev-list --count HEAD", "1")
	return repo
}

// tidyHook outlasts git by more than os/exec would keep its pipes open, and then prints.
const tidyHook = `trap 'sleep 3; echo tidying && touch .git/tidied; exit 1' INT
	touch .git/started; while :; do sleep 0.1; done`

func TestCancellingInterruptsAHookAndWaitsForIt(t *testing.T) {
	t.Parallel()
	cancelCommit(t, tidyHook).Expect("ls .git/tidied", ".git/tidied")
}

func TestAHookIsInterruptedEvenIfBelayIgnoresInterrupts(t *testing.T) {
	t.Parallel()
	if gittest.Rerun(t, `trap '' INT; exec "$@"`) != "" {
		return
	}
	cancelCommit(t, tidyHook).Expect("ls .git/tidied", ".git/tidied")
}

func TestAHookThatWillNotStopIsKilled(t *testing.T) {
	t.Parallel()
	repo := cancelCommit(t, `trap 'echo INT >>.git/signals' INT; trap 'echo TERM >>.git/signals' TERM
		echo $$ >.git/pid; touch .git/started; while :; do sleep 0.1; done`)
	repo.Expect("cat .git/signals", "INT\nTERM")
	repo.Expect("ps -o stat= -p $(cat .git/pid) | grep -v Z || true", "")
}
