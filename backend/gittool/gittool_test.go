package gittool_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/gittool"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/platform/socket"
	"belay/backend/workspace"
	"belay/backend/workspace/governed"
)

func TestMain(m *testing.M) {
	home := gittest.Must(os.MkdirTemp("", "belay"))
	defer os.RemoveAll(home)
	_ = os.Setenv("BELAY_HOME", home)
	gittest.Main(m)
}

func expectExit(t *testing.T, want int, part string) func(gittool.Result, error) gittool.Result {
	return func(result gittool.Result, err error) gittool.Result {
		t.Helper()
		if result.ExitCode != want || (err == nil) != (want == 0) || !strings.Contains(result.Output, part) {
			t.Fatalf("got %+v and %v, want exit code %d and %q", result, err, want, part)
		}
		return result
	}
}

func undo(repo gittest.Repo, point string) {
	space := gittest.Must(workspace.OpenUnattended(repo.T.Context(), repo.Dir))
	defer space.Close()
	gittest.Must(space.Pipeline.RunUnattended(repo.T.Context(), plan.NewRequest("undo", plan.Args{"target": point})))
}

func TestWorkIsDiscardedOnlyByForceAndComesBack(t *testing.T) {
	t.Parallel()
	for name, req := range map[string]gittool.Request{
		"checkout": {Command: "checkout", Ref: "old"},
		"worktree": {Command: "worktree", Subcommand: "remove", Name: "side"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.WithCommits(t, 2)
			repo.Sh(`git branch old HEAD~; git worktree add -qb side ../side; echo staged >count.txt; git add count.txt
				echo edit | tee count.txt 1.txt ../side/1.txt >untracked.txt`)
			before := repo.State()
			expectExit(t, 1, "force")(gittool.Run(t.Context(), repo.Dir, req))
			repo.ExpectState("after the refusal", before, repo.State())

			req.Force = true
			done := expectExit(t, 0, "")(gittool.Run(t.Context(), repo.Dir, req))
			if req.Command == "checkout" {
				repo.Expect("git status -sb", "## old\n?? untracked.txt")
			} else {
				repo.Expect("ls .. | grep -c side || true", "0")
			}
			undo(repo, done.RecoveryPointID)
			repo.ExpectState("after the undo", before, repo.State())
		})
	}
}

func TestBranchesAndStashes(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh("mkdir sub; touch sub/new.txt; echo edit >1.txt")
	for _, req := range []gittool.Request{
		{Command: "branch", Name: "fix", Base: "HEAD~"},
		{Command: "checkout", Ref: "fix"},
		{Command: "stash", Message: "--all"},
	} {
		expectExit(t, 0, "")(gittool.Run(t.Context(), repo.At("sub").Dir, req))
	}
	repo.Expect("git status -sb; git stash list; git log -1 --format=%s", "## fix\n?? sub/\nstash@{0}: On fix: --all\nCommit 1")
	expectExit(t, 0, "")(gittool.Run(t.Context(), repo.Dir, gittool.Request{Command: "stash", IncludeUntracked: new(true)}))
	repo.Expect("git status -s", "")
	expectExit(t, 1, "main")(gittool.Run(t.Context(), repo.Dir, gittool.Request{Command: "branch", Name: "main"}))
	expectExit(t, 2, "commit")(gittool.Run(t.Context(), repo.Dir, gittool.Request{Command: "commit"}))
}

func TestProgramsThatWriteAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	var programs sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		programs.Go(func() {
			if _, err := gittool.Run(t.Context(), repo.Dir, gittool.Request{Command: "worktree", Subcommand: "create", Name: name, Path: "../" + name}); err != nil {
				t.Error(err)
			}
		})
	}
	programs.Wait()
	repo.Expect("git worktree list | wc -l | tr -d ' '", "5")
}

func TestOnlyAGovernedReadWithholdsSecrets(t *testing.T) {
	t.Parallel()
	repo, req := gittest.Awkward(t, "secrets"), gittool.Request{Command: "diff"}
	expectExit(t, 0, "FAKE-SECRET")(gittool.Run(t.Context(), repo.Dir, req))
	if result := expectExit(t, 0, "[REDACTED]")(gittool.RunGoverned(t.Context(), repo.Dir, req)); strings.Contains(result.Output, "FAKE-SECRET") {
		t.Errorf("got %s", result.Output)
	}
}

func TestAGovernedWriteWaitsForTheUser(t *testing.T) {
	t.Parallel()
	repo, req := gittest.WithCommits(t, 1), gittool.Request{Command: "branch", Name: "new"}
	expectExit(t, 1, "Belay")(gittool.RunGoverned(t.Context(), repo.Dir, req))

	plans := map[plan.Status]chan plan.ID{plan.AwaitingApproval: make(chan plan.ID, 9), plan.Cancelled: make(chan plan.ID, 9)}
	space := gittest.Must(workspace.Open(t.Context(), repo.Dir, workspace.Options{OnPlan: func(p plan.Plan) {
		if changed := plans[p.Status]; changed != nil {
			changed <- p.ID
		}
	}}))
	defer space.Close()
	ready := make(chan struct{})
	window := governed.Service(func(folder git.Path) *workspace.Workspace {
		return map[git.Path]*workspace.Workspace{git.Path(space.Repo.Root()): space}[folder]
	})
	go func() {
		_ = socket.Serve(t.Context(), gittest.Must(settings.SocketDir()), map[string]socket.Service{governed.ServiceName: window}, func() { close(ready) })
	}()
	gittest.Receive(t, "the socket", ready)
	other := gittest.WithCommits(t, 1)
	expectExit(t, 1, other.Dir)(gittool.RunGoverned(t.Context(), other.Dir, req))

	go func() { gittest.Must(space.Plans.Decline(<-plans[plan.AwaitingApproval], "Not yet")) }()
	expectExit(t, 1, "Not yet")(gittool.RunGoverned(t.Context(), repo.Dir, req))

	impatient, giveUp := context.WithCancel(t.Context())
	go func() { <-plans[plan.AwaitingApproval]; giveUp() }()
	expectExit(t, 1, "")(gittool.RunGoverned(impatient, repo.Dir, req))
	gittest.Receive(t, "the plan to be cancelled", plans[plan.Cancelled])
	repo.Expect("git branch", "* main")

	go func() {
		fresh := gittest.Must(space.Pipeline.Refresh(t.Context(), <-plans[plan.AwaitingApproval], plan.Edits{}))
		gittest.Must(space.Pipeline.Approve(t.Context(), fresh.ID, false))
	}()
	expectExit(t, 0, "new")(gittool.RunGoverned(t.Context(), repo.Dir, req))
	repo.Expect("git branch --show-current", "new")
}
