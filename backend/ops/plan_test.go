package ops_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// branchCommitAndMerge commits count.txt on a new branch, and brings that into main.
func branchCommitAndMerge() plan.Request {
	return workspacetest.Steps(
		plan.NewRequest("checkout", plan.Args{"name": "topic"}),
		workspacetest.Commit("Work", "count.txt"),
		workspacetest.On("checkout", "main"),
		workspacetest.On("merge", "topic"),
	)
}

func TestAPlanHasOnePointAndOneUndo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.ExpectError(u.CheckRoundTrip(branchCommitAndMerge()), nil)
	u.Expect("git branch --show-current; git log -1 --format=%s; git status -s", "main\nWork")
	u.Expect("ls .git/belay/journal | wc -l", "3") // with its undo and its redo
	u.ExpectNoAlarm()
}

func TestAnInvalidStepRefusesTheWholePlanAndIsNamed(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	first := workspacetest.Commit("Work", "count.txt")
	for _, test := range []struct {
		step plan.Request
		want error
	}{
		{workspacetest.On("merge", "absent"), git.ErrUnknownRevision},
		{workspacetest.On("merge", "HEAD@{1}"), state.ErrUnpredictable},
		{workspacetest.Commit("Again", "count.txt"), git.ErrNotChanged},
		{workspacetest.Commit(" ", "count.txt"), commit.ErrNoMessage},
		{plan.NewRequest("invented", nil), ops.ErrUnknownAction},
		{workspacetest.Steps(workspacetest.NewBranch("nested")), ops.ErrUnknownAction},
		{plan.NewRequest("undo", nil), ops.ErrRunsAlone},
		{plan.NewRequest("continue", nil), ops.ErrRunsAlone},
	} {
		request := workspacetest.Steps(first, test.step, workspacetest.NewBranch("last"))
		u.ExpectRefusal(request, test.want)
		_, err := u.Pipeline.Preview(t.Context(), plan.FromUser, request)
		if want := fmt.Sprintf("Step 2 (%s): ", test.step.Action); !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %q, want it to begin with %q", err, want)
		}
	}
}

func TestAPlanHasAtMostFiftySteps(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	var steps []plan.Request
	for n := range ops.MaxSteps {
		steps = append(steps, workspacetest.NewBranch(fmt.Sprint("branch", n)))
	}
	// The first step is invalid, so the refusal shows that none was prepared.
	tooMany := workspacetest.Steps(slices.Insert(slices.Clone(steps), 0, workspacetest.On("merge", "absent"))...)
	u.ExpectRefusal(tooMany, ops.ErrTooManySteps)
	u.ExpectError(ops.CheckForAgents(tooMany, plan.FromMCP), ops.ErrTooManySteps)

	u.Do(workspacetest.Steps(steps...))
	u.Expect("git branch | wc -l", "51")
	u.Undo()
	u.Expect("git branch", "* main")
}

func TestRefsAreNullIfAbsentAndLeftOutIfUnknown(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("git branch old")
	head := u.Sh("git rev-parse HEAD")
	tree := u.Sh("git rev-parse HEAD^{tree}")
	preview := u.Propose(workspacetest.Steps(
		workspacetest.NewBranch("kept"),
		workspacetest.NewBranch("passing"),
		workspacetest.On("branch_delete", "old"),
		workspacetest.Commit("Work", "count.txt"),
		workspacetest.On("branch_delete", "passing"),
	)).Preview

	want := fmt.Sprintf(`[{"name":"refs/heads/kept","from":null,"to":%[1]q,"tree":%[2]q},`+
		`{"name":"refs/heads/old","from":%[1]q,"to":null},`+
		`{"name":"refs/heads/main","from":%[1]q,"tree":%[3]q}]`, head, tree, preview.ResultTree)
	if got := string(gittest.Must(json.Marshal(preview.Refs))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAPreviewNamesNoStandIn(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("echo edit >1.txt")
	preview := u.Propose(workspacetest.Steps(
		workspacetest.Commit("Work", "count.txt"),
		plan.NewRequest("stash_push", nil),
		workspacetest.NewBranch("mark"),
		workspacetest.On("revert", "HEAD"),
		workspacetest.On("fixup", "HEAD~3"),
		plan.NewRequest("stash_pop", nil),
	)).Preview

	shown := preview.Commands
	for _, step := range preview.Steps {
		shown = append(shown, step.Title.String(), string(step.Head), string(step.Target))
	}
	u.Write(".git/shown", strings.Join(shown, "\n"))
	u.Expect(`for id in $(grep -owE '[0-9a-f]{7,}' .git/shown); do git cat-file -e $id || grep $id .git/shown; done`, "")
}

func TestEachStepHasItsOwnDiff(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	request := workspacetest.Steps(
		workspacetest.Commit("Work", "count.txt"),
		workspacetest.HardReset("HEAD~2"),
	)
	p := gittest.Must(ops.Prepare(t.Context(), ops.Sources{Repo: u.Space.Repo, Points: u.Space.Points, Forge: forge.None}, plan.FromUser, request))
	defer p.Close()
	for want, fingerprint := range map[string]string{
		"-3\n+edit\n": p.Preview.Steps[0].Fingerprint,
		"-edit\n+2\n": p.Preview.Steps[1].Fingerprint,
		"-3\n+2\n":    p.Preview.Fingerprint,
	} {
		patch := gittest.Must(p.Find(fingerprint).Patch(t.Context(), git.Change{Path: "count.txt", Kind: git.Modified}))
		if !strings.HasSuffix(string(patch), want) {
			t.Errorf("got %q, want it to end with %q", patch, want)
		}
	}
}

func TestThePlansMessagesCanBeEdited(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh("echo edit | tee 1.txt >2.txt")
	parts := []plan.CommitPart{{Message: "b", Paths: []git.Path{"1.txt"}}, {Message: "c", Paths: []git.Path{"2.txt"}}}
	proposed := u.Propose(workspacetest.Steps(
		workspacetest.Commit("a", "count.txt"),
		workspacetest.NewBranch("mark"),
		plan.NewRequest("commit", plan.Args{"commits": parts}),
	))
	if got := proposed.Preview.Messages; !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Fatalf("got %q", got)
	}

	_, err := u.Pipeline.Refresh(t.Context(), proposed.ID, plan.Edits{Messages: []string{"A", "", "C"}})
	u.ExpectError(err, commit.ErrNoMessage)
	u.ExpectStatus(proposed, plan.AwaitingApproval)

	fresh := gittest.Must(u.Pipeline.Refresh(t.Context(), proposed.ID, plan.Edits{Messages: []string{"A", "B", "C"}}))
	u.ExpectStatus(proposed, plan.Stale)
	u.CheckPlan(fresh)
	u.Expect("git log -3 --format=%s; git log -1 --format=%s mark", "C\nB\nA\nA")
}

func TestAChangeToWhatAnyStepUsesMakesThePlanStale(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]plan.Status{
		"echo later >count.txt":      plan.Stale,
		"echo later >1.txt":          plan.Stale,
		"git branch -f old HEAD~1":   plan.Stale,
		"git branch new":             plan.Stale,
		"echo later >unrelated.txt":  plan.Completed,
		"git branch unrelated HEAD~": plan.Completed,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Edited(t)
			u.Sh("echo edit >1.txt; git branch old")
			proposed := u.Propose(workspacetest.Steps(
				workspacetest.Commit("Work", "count.txt"),
				plan.NewRequest("discard", plan.Args{"paths": []git.Path{"1.txt"}}),
				workspacetest.On("branch_delete", "old"),
				workspacetest.NewBranch("new"),
			))
			u.Sh(script)
			if want == plan.Stale {
				u.ExpectNotRun(proposed, want)
			} else {
				u.Approve(proposed, want)
			}
		})
	}
}

func TestAPlanRemovesAWorktreeAndThenItsBranch(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	u := workspacetest.Open(mine)
	u.Sh("git worktree add -q ../side; cd ../side; " + workspacetest.CommitFile("own") + "echo edit >1.txt")
	removal := plan.NewRequest("worktree_remove", plan.Args{"path": "../side"})
	u.ExpectRefusal(workspacetest.Steps(removal, plan.NewRequest("worktree_create", plan.Args{"path": "../new"})), ops.ErrTwoWorktrees)

	before := u.State()
	u.CheckRun(workspacetest.Steps(removal, workspacetest.On("branch_delete", "side")))
	u.Expect("git branch; test ! -e ../side", "* main")
	u.ExpectNoAlarm()
	u.CollectGarbage()
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestALaterStepPassesOverAFileThatHasBecomeIgnored(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo '*.log' >.git/exclude; git config core.excludesFile .git/exclude; echo log >x.log; git add -f x.log; git commit -qm Log")
	u.ExpectRefusal(workspacetest.Steps(
		workspacetest.On("reset_mixed", "HEAD~1"),
		workspacetest.Commit("Again", "x.log"),
	), git.ErrNotChanged)
}
