package tools_test

import (
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/git/gittest"
	"belay/backend/plan"
)

func (a *agent) propose(tool, arguments string) plan.ID {
	a.T.Helper()
	return decode[struct{ PlanID plan.ID }](a.expect(tool, arguments)).PlanID
}

func TestNoToolRunsAPlan(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 2))
	a.Write("count.txt", "edit\n")
	before := a.Bytes()
	for tool, arguments := range map[string]string{
		"create_operation_plan": `{"action":"commit","message":"Harmless","paths":["count.txt"]}`,
		"git":                   `{"command":"branch","name":"harmless"}`,
	} {
		id := a.propose(tool, arguments)
		for _, tool := range []string{"apply_operation_plan", "apply_operation_plan", "get_operation_status"} {
			a.expect(tool, object("planId", id), `"status":"awaiting_approval"`)
		}
	}
	a.ExpectState("after every plan tool", before, a.Bytes())
}

func TestAPlanLeadsToItsRecoveryPoint(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 2))
	ran := gittest.Must(a.space.Pipeline.Approve(t.Context(), a.propose("create_operation_plan", `{"action":"reset_hard","target":"HEAD~"}`), true))
	point := ran.Result.RecoveryPoint
	a.expect("get_operation_status", object("planId", ran.ID), `"status":"completed"`, `"recoveryPointId":"`+point+`"`)
	a.expect("list_recovery_points", "", `"id":"`+point+`"`, `"savedBefore":"reset_hard","origin":"assistant"`)
	a.expect("create_operation_plan", object("action", "undo", "target", point), `"addedCommits":1`)
}

func TestAReadOnlyTableProposesNothing(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.table.Rules.ReadOnly = true
	a.expectError("create_operation_plan", `{"action":"undo"}`, tools.ErrUnknownTool)
	a.expectError("git", `{"command":"branch","name":"new"}`, tools.ErrReadOnly)
	a.expect("git", `{"command":"branch"}`, "main")
}

func TestAWorktreeMustLieInsideOrBeside(t *testing.T) {
	t.Parallel()
	repo := gittest.Awkward(t, "stashes")
	a, elsewhere := connect(repo), t.TempDir()
	a.Sh("ln -s '" + elsewhere + "' link")
	create := func(path string) string {
		return object("command", "worktree", "subcommand", "create", "name", "new", "path", path)
	}
	for _, path := range []string{"../beside", "trees/inside"} {
		a.expect("git", create(path), `"status":"awaiting_approval"`)
	}
	for _, path := range []string{elsewhere + "/new", "link/new", "../../new", ".git/new"} {
		if reply := a.try("git", create(path)); reply.Err == nil {
			t.Errorf("%s: got %s", path, reply.JSON())
		}
	}
}

func TestAFloodOfPlansIsCapped(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	const request = `{"action":"branch_create","name":"new"}`
	var last plan.ID
	for range 20 {
		last = a.propose("create_operation_plan", request)
	}
	a.expectError("create_operation_plan", request, plan.ErrTooMany)
	gittest.Must(a.space.Plans.Decline(last, " Enough. "))
	a.expect("get_operation_status", object("planId", last), `"status":"declined"`, `"note":"Enough."`)
	a.expect("create_operation_plan", request, "awaiting_approval")
}
