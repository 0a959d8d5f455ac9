package tools_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type agent struct {
	gittest.Repo
	space *workspace.Workspace
	table *tools.Table
}

func connect(repo gittest.Repo, shareContent bool) agent {
	space := gittest.Must(workspace.Open(repo.T.Context(), repo.Dir, workspace.Options{}))
	repo.T.Cleanup(space.Close)
	return agent{repo, space, tools.NewTable(space.Host(plan.FromAssistant), policy.Policy{ShareContent: shareContent})}
}

// call returns the result as the model reads it.
func (a agent) call(name, arguments string) string {
	return string(gittest.Must(json.Marshal(gittest.Must(a.table.Call(a.T.Context(), name, []byte(arguments))))))
}

func (a agent) expectError(name, arguments string, want error) {
	a.T.Helper()
	if result, err := a.table.Call(a.T.Context(), name, []byte(arguments)); !errors.Is(err, want) {
		a.T.Errorf("%s %.80s: got %+v and %v, want %#v", name, arguments, result, err, want)
	}
}

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in %s", part, text)
		}
	}
}

func TestReads(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 3), true)
	a.Sh("echo edit >count.txt; touch new.txt")
	a.space.Checked.SetUnchecked([]git.Path{"new.txt"})
	expectParts(t, a.call("get_repository_status", ""), `"branch":"main"`,
		`"path":"count.txt","kind":"modified","staged":false,"unstaged":true,"checked":true`, `"checked":false`)
	expectParts(t, a.call("get_commit_history", `{"limit":1,"skip":1,"query":null}`), `"Commit 2"`, `"truncated":true`)
	expectParts(t, a.call("get_commit_history", `{"filePath":"1.txt"}`), `"Commit 1"`, `"truncated":false`)
	expectParts(t, a.call("get_commit_details", `{"commitId":"HEAD"}`), `"statistics":{"files":2,"added":2,"removed":1}`)
	expectParts(t, a.call("get_diff", `{"filePath":"./count.txt"}`), `-3\n+edit`)
	expectParts(t, a.call("get_diff", `{"filePath":"count.txt","commitId":"HEAD~1"}`), `-1\n+2`)
}

func TestALongPatchComesInPages(t *testing.T) {
	t.Parallel()
	a := connect(gittest.New(t), true)
	a.Write("long.txt", strings.Repeat("字\n", 7000)+"last\n")
	expectParts(t, a.call("get_diff", `{"filePath":"long.txt"}`), `"truncated":true,"nextOffset":18000`)
	expectParts(t, a.call("get_diff", `{"filePath":"long.txt","offset":18000}`), `+last\n","truncated":false`)
}

func TestSecretsAreWithheld(t *testing.T) {
	t.Parallel()
	a := connect(gittest.Awkward(t, "secrets"), true)
	a.Sh("echo MORE=1 >>settings.txt; cp id_ed25519 notes-on-keys.md; ln -s .env link; ln -s config linked-folder")
	for _, path := range []string{".env", "config/.env", "id_ed25519", "settings.txt", "notes-on-keys.md"} {
		a.expectError("get_diff", fmt.Sprintf(`{"filePath":%q}`, path), policy.ErrSecret)
	}
	a.expectError("get_diff", `{"filePath":"settings.txt","commitId":"HEAD"}`, policy.ErrSecret)
	for _, path := range []string{".", "config", "*", ".env.local", ".git/config", "../secrets/.env", "linked-folder/.env"} {
		a.expectError("get_diff", fmt.Sprintf(`{"filePath":%q}`, path), git.ErrNotChanged)
	}
	for _, result := range []string{
		a.call("get_diff", `{"filePath":"link"}`),
		a.call("get_commit_details", `{"commitId":"HEAD"}`),
		a.call("create_operation_plan", `{"action":"commit","message":"Add","paths":[".env"]}`),
	} {
		if strings.Contains(result, "FAKE-SECRET") || strings.Contains(result, "@example.com") {
			t.Errorf("leaked: %s", result)
		}
	}
}

func TestContentCanBeKeptBack(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1), false)
	a.expectError("get_diff", `{"filePath":"1.txt","commitId":"HEAD"}`, policy.ErrNotSharing)
}

func TestNoToolRunsAPlan(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 2), true)
	a.Write("count.txt", "edit\n")
	before := a.Bytes()
	var created tools.PlanResult
	if err := json.Unmarshal([]byte(a.call("create_operation_plan", `{"action":"commit","message":"Harmless","paths":["count.txt"]}`)), &created); err != nil {
		t.Fatal(err)
	}
	for _, tool := range []string{"apply_operation_plan", "apply_operation_plan", "get_operation_status"} {
		expectParts(t, a.call(tool, fmt.Sprintf(`{"planId":%q}`, created.PlanID)), `"status":"awaiting_approval"`)
	}
	a.ExpectState("after every plan tool", before, a.Bytes())

	a.Hook("pre-commit", "echo FAKE-SECRET; exit 1")
	gittest.Must(a.space.Pipeline.Approve(t.Context(), created.PlanID, false))
	status := a.call("get_operation_status", fmt.Sprintf(`{"planId":%q,"waitSeconds":50}`, created.PlanID))
	if !strings.Contains(status, `"status":"failed"`) || strings.Contains(status, "FAKE-SECRET") {
		t.Errorf("got %s", status)
	}
}

func TestBadCallsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1), true)
	a.expectError("run_plan", "{}", tools.ErrUnknownTool)
	for _, arguments := range []string{"{", "[]", `{"action":"explode"}`, `{"action":"undo","approve":true}`, `{"reason":"` + strings.Repeat("x", 2<<20) + `"}`} {
		a.expectError("create_operation_plan", arguments, tools.ErrBadArguments)
	}
	a.expectError("get_commit_details", `{"commitId":"--output=x"}`, git.ErrUnknownRevision)
	a.expectError("get_commit_history", `{"filePath":"../x"}`, tools.ErrOutside)
	a.expectError("get_operation_status", `{"planId":"none"}`, plan.ErrUnknown)
}
