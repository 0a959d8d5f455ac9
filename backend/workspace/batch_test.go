package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// proposeAs puts an MCP client's plan before the user.
func proposeAs(u workspacetest.User, client string, req plan.Request) plan.Plan {
	u.T.Helper()
	host := u.Space.Host(plan.Proposer{Origin: plan.FromMCP, Client: client})
	proposed := gittest.Must(host.Propose(u.T.Context(), req))
	return gittest.Must(host.RequestApproval(proposed.ID))
}

func tryBatch(u workspacetest.User, members ...plan.Plan) ([]plan.Plan, error) {
	var ids []plan.ID
	for _, member := range members {
		ids = append(ids, member.ID)
	}
	return u.Space.Batch(u.T.Context(), ids)
}

func batchOf(u workspacetest.User, members ...plan.Plan) plan.Plan {
	return gittest.Must(tryBatch(u, members...))[0]
}

func TestABatchRunsItsMembersInTheOrderProposedWithOneUndo(t *testing.T) {
	t.Parallel()
	u := withRivals(t)
	before := u.State()
	first := proposeAs(u, "a", workspacetest.Commit("First", "1.txt"))
	second := proposeAs(u, "b", workspacetest.Steps(workspacetest.Commit("Second", "2.txt"), workspacetest.NewBranch("mark")))
	batch := batchOf(u, second, first, second)
	if batch.Client != "a, b" || batch.Origin != plan.FromMCP || len(batch.Preview.Steps) != 3 {
		t.Errorf("got %+v", batch)
	}
	u.ExpectStatus(first, plan.AwaitingApproval)
	u.ExpectState("before the approval", before, u.State())

	done := u.CheckPlan(batch)
	u.Expect("git log -2 --format=%s mark", "Second\nFirst")
	for _, member := range []plan.Plan{first, second} {
		ended := gittest.Must(u.Space.Plans.Get(member.ID))
		if ended.Status != plan.Completed || ended.Result.RecoveryPoint != done.Result.RecoveryPoint {
			t.Errorf("got %s with %+v", ended.Status, ended.Result)
		}
	}
	u.ExpectNotRun(batch, plan.Completed)
	u.ExpectNotRun(first, plan.Completed)
	u.Undo()
	u.ExpectState("after one undo", before, u.State())
}

func TestEachWorktreeGetsABatchOfItsOwn(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh("git worktree add -q ../side; echo edit | tee 1.txt >../side/2.txt")
	u := workspacetest.Open(mine)
	worktrees := gittest.Must(u.Space.Repo.Worktrees(t.Context()))
	side := worktrees[slices.IndexFunc(worktrees, func(w git.Worktree) bool { return !w.Main })]
	host := u.Space.Host(plan.Proposer{}).Sibling(side)("b")
	there := gittest.Must(host.Propose(t.Context(), workspacetest.Commit("There", "2.txt")))
	gittest.Must(host.RequestApproval(there.ID))
	here := proposeAs(u, "a", workspacetest.Commit("Here", "1.txt"))

	for _, batch := range gittest.Must(tryBatch(u, here, there)) {
		gittest.Must(u.Space.PipelineOf(batch.ID).Approve(t.Context(), batch.ID, false))
	}
	u.Expect("git log -1 --format=%s main; git log -1 --format=%s side", "Here\nThere")
	u.ExpectStatus(here, plan.Completed)
	u.ExpectStatus(there, plan.Completed)
}

func TestABatchIsStaleOnceAMemberWaitsNoLonger(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(workspacetest.User, plan.Plan){
		"declined": func(u workspacetest.User, member plan.Plan) { gittest.Must(u.Space.Plans.Decline(member.ID, "")) },
		"approved": func(u workspacetest.User, member plan.Plan) { u.Approve(member, plan.Completed) },
		"batched":  func(u workspacetest.User, member plan.Plan) { u.Approve(batchOf(u, member), plan.Completed) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Edited(t)
			first := proposeAs(u, "a", workspacetest.NewBranch("first"))
			second := proposeAs(u, "a", workspacetest.NewBranch("second"))
			batch := batchOf(u, first, second)
			end(u, second)
			u.ExpectNotRun(batch, plan.Stale)
			u.ExpectStatus(first, plan.AwaitingApproval)
			_, err := tryBatch(u, first, second)
			u.ExpectError(err, plan.ErrNotWaiting)
		})
	}
}

func TestABatchNeverRunsAMemberThatIsOutdated(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	first := proposeAs(u, "a", workspacetest.NewBranch("first"))
	second := proposeAs(u, "a", workspacetest.Commit("Work", "count.txt"))
	batch := batchOf(u, first, second)
	u.Write("count.txt", "not what was proposed\n")
	u.ExpectNotRun(batch, plan.Stale)

	_, err := tryBatch(u, first, second)
	u.ExpectError(err, plan.ErrNotWaiting)
	u.ExpectStatus(first, plan.AwaitingApproval)
	u.ExpectStatus(second, plan.Stale)
}

func TestEachMemberOfABatchThatFailsEndsAsItsOwnStepsDid(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Hook("pre-commit", "exit 1")
	first := proposeAs(u, "a", workspacetest.NewBranch("first"))
	second := proposeAs(u, "a", workspacetest.Steps(workspacetest.NewBranch("second"), workspacetest.Commit("Work", "count.txt")))
	third := proposeAs(u, "a", workspacetest.NewBranch("third"))
	u.Approve(batchOf(u, first, second, third), plan.Failed)
	u.Expect("git branch", "  first\n* main\n  second")
	u.ExpectStatus(first, plan.Completed)
	u.ExpectStatus(second, plan.Failed)
	u.ExpectStatus(third, plan.Cancelled)
	if result := gittest.Must(u.Space.Plans.Get(second.ID)).Result; result.Step != 2 || result.Error == nil {
		t.Errorf("got %+v", result)
	}
	expectTold(u, second, "Step 2 (commit): The commit was refused")
	expectTold(u, third, plan.ErrBatchEnded.Error())
}

// expectTold checks how the error that a plan's proposer reads begins.
func expectTold(u workspacetest.User, member plan.Plan, want string) {
	u.T.Helper()
	told := gittest.Must(u.Space.Plans.Get(member.ID)).Result.Error
	if told == nil || !strings.HasPrefix(told.Error(), want) {
		u.T.Errorf("got %v, want %q", told, want)
	}
}

func TestEachMemberOfABatchThatPausesEndsAsItsOwnStepsDid(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]struct {
		action    plan.Action
		commitMsg string
		want      []plan.Status
	}{
		"continued":    {"continue", "exit 0", []plan.Status{plan.Completed, plan.Completed, plan.Completed}},
		"then failing": {"continue", `! grep -q Work "$1"`, []plan.Status{plan.Completed, plan.Failed, plan.Cancelled}},
		"aborted":      {"abort", "exit 0", []plan.Status{plan.Cancelled, plan.Cancelled, plan.Cancelled}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withRivals(t)
			u.Sh("git restore .")
			u.Hook("pre-merge-commit", "exit 1")
			members := []plan.Plan{
				proposeAs(u, "a", workspacetest.On("merge", "aside")),
				proposeAs(u, "b", workspacetest.Commit("Work", "loose.txt")),
				proposeAs(u, "c", workspacetest.NewBranch("done")),
			}
			u.Approve(batchOf(u, members...), plan.NeedsAttention)
			u.ExpectStatus(members[1], plan.NeedsAttention)
			expectTold(u, members[1], plan.ErrBatchStopped.Error())

			u.Hook("commit-msg", ending.commitMsg)
			gittest.Must(u.Pipeline.Approve(t.Context(), u.Propose(plan.NewRequest(ending.action, nil)).ID, true))
			for i, want := range ending.want {
				u.ExpectStatus(members[i], want)
				if want == plan.Failed {
					expectTold(u, members[i], "The commit was refused")
				}
				told := gittest.Must(u.Space.Plans.Get(members[i].ID)).Result.Error
				if want == plan.Completed && told != nil {
					t.Errorf("member %d has completed, but is told: %v", i, told)
				}
			}
		})
	}
}

func TestOnlyHarmlessPlansAreApprovedTogether(t *testing.T) {
	t.Parallel()
	u := withRivals(t)
	u.Sh("git reset -q --hard main~1")
	left := proposeAs(u, "a", workspacetest.On("merge", "left"))
	_, err := tryBatch(u, left, proposeAs(u, "a", workspacetest.HardReset("HEAD~1")))
	u.ExpectError(err, workspace.ErrNotHarmless)
	_, err = tryBatch(u, left, proposeAs(u, "a", workspacetest.On("merge", "right")))
	u.ExpectError(err, workspace.ErrNotHarmlessTogether)

	unasked := gittest.Must(u.Space.ClientHosts()("a").Propose(t.Context(), workspacetest.NewBranch("unasked")))
	_, err = tryBatch(u, left, unasked)
	u.ExpectError(err, plan.ErrNotWaiting)
}
