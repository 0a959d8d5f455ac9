package tools_test

import (
	"slices"
	"strings"
	"testing"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

func TestThePlanToolHasEveryArgumentThatWasReleased(t *testing.T) {
	t.Parallel()
	listed := tools.Table{}.Tools()
	i := slices.IndexFunc(listed, func(tool tools.Tool) bool { return tool.Name == "create_operation_plan" })
	properties := listed[i].Schema.Properties
	for name, kind := range map[string]string{
		"action":   "string",
		"target":   "string",
		"mainline": "integer",
		"name":     "string",
		"path":     "string",
		"message":  "string",
		"paths":    "array",
		"commits":  "array",
		"reason":   "string",
	} {
		if properties[name] == nil || properties[name].Type != kind || properties["steps"].Items.Properties[name] == nil {
			t.Errorf("the tool or its steps have no %s %s", kind, name)
		}
	}
	for _, name := range []string{"lines", "staged", "ifUncommitted", "remote"} {
		if properties[name] != nil {
			t.Errorf("an agent can send %s", name)
		}
	}
	if help := properties["mainline"].Description; !strings.HasPrefix(help, "cherry_pick, revert: ") {
		t.Errorf("mainline is described as %q", help)
	}
}

func TestAnAgentProposesSteps(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 2))
	a.Sh("echo new >new.txt")
	// Models send null for what they leave out, and write paths as they please.
	answer := a.expect("create_operation_plan", `{"steps": [
		{"action": "checkout", "name": "topic", "target": null},
		{"action": "commit", "message": "New", "paths": ["./new.txt"]}
	], "action": null}`, `"action":"plan"`, `"status":"awaiting_approval"`)

	result := decode[struct {
		PlanID  plan.ID
		Preview struct {
			Steps []struct{ Action string }
			Refs  []map[string]any
		}
	}](answer)
	if len(result.Preview.Steps) != 2 || len(result.Preview.Refs) != 1 {
		t.Fatalf("got %s", answer)
	}
	ref := result.Preview.Refs[0]
	from, hasFrom := ref["from"]
	_, hasTo := ref["to"]
	if ref["name"] != "refs/heads/topic" || !hasFrom || from != nil || hasTo {
		t.Errorf("got %v", ref)
	}
	a.Expect("git branch --show-current", "main")

	gittest.Must(a.space.Pipeline.Approve(t.Context(), result.PlanID, false))
	a.Expect("git rev-parse topic^{tree}", ref["tree"].(string))
	a.expect("get_operation_status", object("planId", result.PlanID), `"status":"completed"`)
}

func TestStepsThatCannotRunAreRefused(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 2))
	const create = `{"action": "branch_create", "name": "topic"}`
	for text, want := range map[string]error{
		`{}`:                                    arguments.ErrInvalid,
		`{"steps": []}`:                         arguments.ErrInvalid,
		`{"steps": [{"name": "topic"}]}`:        arguments.ErrInvalid,
		`{"steps": [{"action": "stash_drop"}]}`: ops.ErrUnknownAction,
		`{"steps": [{"action": "checkout", "target": "HEAD~1", "ifUncommitted": "overwrite"}]}`: arguments.ErrInvalid,
		`{"steps": [` + create + `], "paths": ["1.txt"]}`:                                       ops.ErrCannotLimit,
		`{"steps": [` + create + `], "action": "undo"}`:                                         ops.ErrCannotLimit,
		`{"steps": [` + create + `, ` + create + `]}`:                                           state.ErrNameTaken,
	} {
		a.expectError("create_operation_plan", text, want)
	}
	if reply := a.try("create_operation_plan", `{"steps": [`+create+`, `+create+`]}`).JSON(); !strings.Contains(reply, "Step 2 (branch_create)") {
		t.Errorf("got %s", reply)
	}
}
