package workspace_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// TestACancelAtAnyMomentLosesNothing cancels each operation before one of its git
// commands, and in the middle of one, while a hook has taken a file away. The model
// is the repository itself, as git and the disk describe it: it is either as it was,
// or the plan says that it is not, and what is offered makes it so.
func TestACancelAtAnyMomentLosesNothing(t *testing.T) {
	t.Parallel()
	// The sample has one operation for each way of writing.
	sample := []string{"commit", "rebase", "hard-reset-across", "checkout-with-clash", "stash-pop", "restore", "worktree-remove"}
	draws := 1
	if gittest.IsFull() {
		draws = 2
	}
	for _, s := range scenarios {
		if !gittest.IsFull() && !slices.Contains(sample, s.name) {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			seed := crc32.ChecksumIEEE([]byte(s.name))
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			trial := newCancelTrial(t, s, random)
			for range draws {
				// Most of the commands save the point, so the later ones are favoured.
				command := 1 + max(random.IntN(trial.commands), random.IntN(trial.commands))
				trial.check(t, moment{command: command})
				if trial.hooks > 0 {
					trial.check(t, moment{hook: 1 + random.IntN(trial.hooks)})
				}
			}
		})
	}
}

// moment is when a run is cancelled: before its nth git command, or in its nth hook.
// The zero moment never comes.
type moment struct{ command, hook int }

// cancelTrial runs one request again and again, each time on a fresh copy.
type cancelTrial struct {
	dir, original string
	request       plan.Request
	// commands and hooks are counted in a run that is not cancelled, and result is the
	// files that it leaves.
	commands, hooks int
	result          gittest.State
}

// newCancelTrial takes the first of some awkward repositories that allows the scenario.
func newCancelTrial(t *testing.T, s scenario, random *rand.Rand) *cancelTrial {
	t.Helper()
	names := []string{"mixed-staging", "stashes", "line-endings", "symlinks-modes", "diverged"}
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range append(names, "submodule") {
		u := workspacetest.Open(gittest.Awkward(t, name))
		u.Attempt(s.setup)
		trial := &cancelTrial{
			dir:      u.Dir,
			original: filepath.Join(t.TempDir(), "original"),
			request:  s.request(u),
		}
		u.Write("bystander.txt", "no part of any operation\n")
		u.SavePoint("")
		for _, loss := range u.Losses() { // any that remains is the cancel's
			u.ExpectError(u.Space.Points.Dismiss(t.Context(), loss.ID), nil)
		}
		if _, err := u.Pipeline.Preview(t.Context(), plan.FromUser, trial.request); err != nil {
			continue
		}
		t.Log("in the repository", name)
		installCountingHooks(u)
		u.Sh("cp -a .. " + trial.original)

		u = trial.freshCopy(t)
		ended, commands := trial.run(u, moment{})
		if ended.Result.Error != nil || commands == 0 {
			t.Fatalf("with no cancel: %d commands, %#v", commands, ended.Result.Error)
		}
		trial.commands = commands
		trial.result = u.Files()
		trial.hooks = gittest.Must(strconv.Atoi(u.Sh("wc -l <../hooks-run")))
		return trial
	}
	t.Fatal("no repository allows it")
	return nil
}

// installCountingHooks makes the hook whose number is in ../cancel-in delete a file and
// wait for the cancel. It then goes on, since some steps are not interrupted.
func installCountingHooks(u workspacetest.User) {
	u.Hook("counting", fmt.Sprintf(`cd %s; [ -e ../cancel-in ] || exit 0
		echo >>../hooks-run
		[ $(wc -l <../hooks-run) = $(cat ../cancel-in) ] || exit 0
		rm -f bystander.txt; touch ../in-hook
		until [ -e ../cancelled ]; do sleep 0.02; done; sleep 0.5`, u.Dir))
	u.Sh(`cd .git/hooks
		for name in pre-commit prepare-commit-msg post-commit pre-merge-commit post-merge pre-rebase post-rewrite \
			post-checkout post-index-change reference-transaction pre-push; do ln -sf counting $name; done`)
}

// freshCopy is at the same path as the original, which other worktrees and remotes name.
func (c *cancelTrial) freshCopy(t *testing.T) workspacetest.User {
	t.Helper()
	parent := gittest.Repo{T: t, Dir: filepath.Dir(c.dir)}
	parent.Sh("find . -mindepth 1 -delete; cp -a " + c.original + "/. .; : >hooks-run")
	return workspacetest.Open(gittest.Repo{T: t, Dir: c.dir})
}

// run returns how the plan ended, and how many git commands could have been cancelled.
func (c *cancelTrial) run(u workspacetest.User, at moment) (plan.Plan, int) {
	u.T.Helper()
	ctx, cancel := context.WithCancel(u.T.Context())
	defer cancel()
	counter := &commandCounter{Context: ctx, cancel: cancel, cancelAt: int64(at.command)}
	u = workspacetest.OpenWith(u.Repo, workspace.Options{OnPlan: func(changed plan.Plan) {
		counter.isCounting.Store(changed.Status == plan.Running)
	}})
	proposed := u.Propose(c.request)

	u.Write("../cancel-in", strconv.Itoa(at.hook))
	defer u.Sh("rm ../cancel-in")
	if at.hook > 0 {
		var user sync.WaitGroup
		defer user.Wait() // or it may write to a folder that is being removed
		// Git writes the index less often once its files are a second old, so the last hook may never come.
		var hasEnded atomic.Bool
		defer hasEnded.Store(true)
		user.Go(func() {
			gittest.Await(u.T, "the hook", func() bool {
				_, err := os.Stat(filepath.Join(u.Dir, "../in-hook"))
				return err == nil || hasEnded.Load()
			})
			cancel()
			_ = os.WriteFile(filepath.Join(u.Dir, "../cancelled"), nil, 0o600) // without it, the test hangs
		})
	}
	return gittest.Must(u.Pipeline.Approve(counter, proposed.ID, true)), int(counter.commands.Load())
}

// commandCounter cancels itself before the nth git command. Each command has a time
// limit, and so asks for its context's deadline once.
type commandCounter struct {
	context.Context
	cancel     context.CancelFunc
	cancelAt   int64
	isCounting atomic.Bool
	commands   atomic.Int64
}

func (c *commandCounter) Deadline() (time.Time, bool) {
	if c.isCounting.Load() && c.commands.Add(1) == c.cancelAt {
		c.cancel()
	}
	return c.Context.Deadline()
}

func (c *cancelTrial) check(t *testing.T, at moment) {
	t.Helper()
	t.Run(fmt.Sprintf("%+v", at), func(t *testing.T) {
		u := c.freshCopy(t)
		before := workState(u)
		ended, _ := c.run(u, at)
		u.Expect("find .git -name '*.lock' ! -path '*/belay/*'", "")
		u = u.Restart()

		switch ended.Status {
		case plan.Cancelled:
			isChanged := !maps.Equal(before, workState(u))
			if isOffered := takeOffers(u, ended); isOffered != isChanged {
				t.Errorf("something changed: %v, but the plan says %q", isChanged, workspacetest.Explanation(ended))
			}
			u.ExpectState("after taking what was offered", before, workState(u))
		case plan.Completed, plan.NeedsAttention: // the cancel came too late
			takeOffers(u, ended)
			u.ExpectState("after it ran to its end", c.result, u.Files())
		default:
			t.Errorf("%s: %#v", ended.Status, ended.Result.Error)
		}
	})
}

// workState is what must be the same again after going back from a run that did not end.
func workState(u workspacetest.User) gittest.State {
	return withoutGitsNotes(u.State())
}

// withoutGitsNotes deletes from a state the notes that git keeps of its last command.
// It writes ORIG_HEAD before it does anything else.
func withoutGitsNotes(state gittest.State) gittest.State {
	delete(state, "git pseudo")
	return workspacetest.WithoutOrigHead(state)
}

// takeOffers goes back, and brings back, as far as the window would offer to, and
// checks that the plan named each point. It reports whether there was any offer.
func takeOffers(u workspacetest.User, ended plan.Plan) bool {
	u.T.Helper()
	banner := u.Situation().Interrupted
	losses := u.Losses()
	if banner == nil && len(losses) == 0 {
		return false
	}
	// What goes during a push that arrives has its notice, and is no part of the push's result.
	entry, _ := u.Space.Points.Journal.Entry(recovery.ID(ended.Result.RecoveryPoint))
	isPushed := ended.Status == plan.Completed && len(entry.Pushes) > 0
	for _, loss := range losses {
		if !isPushed && !strings.Contains(workspacetest.Explanation(ended), string(loss.ID)) {
			u.T.Errorf("%s, but the plan says %q", loss.Label, workspacetest.Explanation(ended))
		}
	}
	if banner != nil {
		if !strings.Contains(workspacetest.Explanation(ended), string(banner.Point)) {
			u.T.Errorf("it is half done, but the plan says %q", workspacetest.Explanation(ended))
		}
		u.Do(plan.NewRequest("undo", plan.Args{"target": string(banner.Point)}))
	}
	for _, loss := range u.Losses() {
		u.Do(workspacetest.Recover(loss.ID))
	}
	u.ExpectNoAlarm()
	return true
}
