package tools_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"belay/backend/agent/arguments"
	"belay/backend/agent/gitcall"
	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/workspace"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// agent is a model that is bound to one worktree, as the assistant is.
type agent struct {
	gittest.Repo
	space *workspace.Workspace
	table tools.Table
}

func defaultRules() tools.Rules { return gittest.Must(workspace.AgentRules(settings.Defaults(), nil)) }

func connect(repo gittest.Repo) *agent {
	space := gittest.Must(workspace.Open(repo.T.Context(), repo.Dir, workspace.Options{}))
	repo.T.Cleanup(space.Close)
	return &agent{repo, space, tools.Table{Host: space.Host(plan.Proposer{Origin: plan.FromAssistant}), Rules: defaultRules()}}
}

func (a *agent) try(name, arguments string) tools.Reply {
	return a.table.Call(a.T.Context(), name, []byte(arguments))
}

// expect returns the result as the model reads it.
func (a *agent) expect(name, arguments string, parts ...string) string {
	a.T.Helper()
	reply := a.try(name, arguments)
	if reply.Err != nil {
		a.T.Fatalf("%s %s: %v\n%s", name, arguments, reply.Err, reply.Err.Detail)
	}
	for _, part := range parts {
		if !strings.Contains(reply.JSON(), part) {
			a.T.Errorf("%s %s: no %s in %.2000s", name, arguments, part, reply.JSON())
		}
	}
	return reply.JSON()
}

func (a *agent) expectError(name, arguments string, want error) {
	a.T.Helper()
	if reply := a.try(name, arguments); reply.Err == nil || !errors.Is(reply.Err, want) {
		a.T.Errorf("%s %.80s: got %.400s, want %#v", name, arguments, reply.JSON(), want)
	}
}

// object writes names and values as JSON.
func object(pairs ...any) string {
	fields := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0].(string)] = pair[1]
	}
	return string(gittest.Must(json.Marshal(fields)))
}

func decode[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

func TestHistoryAndChanges(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 3))
	a.Sh("echo staged >count.txt; git add count.txt; echo edit >count.txt; touch new.txt")
	a.space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"new.txt"}})
	a.expect("get_repository_status", "", `"branch":"main"`,
		`"path":"count.txt","kind":"modified","staged":true,"unstaged":true,"checked":true`, `"checked":false`)
	a.expect("get_commit_history", `{"limit":1,"skip":1,"query":null}`, `"Commit 2"`, `"truncated":true`)
	a.expect("get_commit_history", `{"limit":"1","query":"commit","skip":2}`, `"Commit 1"`, `"truncated":false`)
	a.expect("get_commit_history", `{"filePath":"1.txt"}`, `"Commit 1"`, `"truncated":false`)
	a.expect("get_commit_details", `{"commitId":"HEAD"}`, `"statistics":{"files":2,"added":2,"removed":1}`)
	a.expect("get_diff", `{"filePath":"./count.txt"}`, `-3\n+edit`)
	a.expect("get_diff", `{"filePath":"count.txt","staged":true}`, `-3\n+staged`)
	a.expect("get_diff", `{"filePath":"count.txt","commitId":"HEAD~1"}`, `-1\n+2`)
}

func TestFiles(t *testing.T) {
	t.Parallel()
	a := connect(gittest.New(t))
	a.Sh(`mkdir build bin out; echo out/ >.gitignore; echo '# Title' >README.md; seq 5 >build/make.go
		echo 'Needle <b>' | tee bin/run.sh >out/made.txt; printf '\377\376n\0e\0e\0d\0l\0e\0' >wide.txt`)
	a.expect("get_project_overview", "", `"totalFiles":5`, `"readme":"# Title\n"`, `{"name":"build/","files":1}`)
	a.expect("list_files", `{"limit":2,"skip":2}`, `"files":["bin/run.sh","build/make.go"],"totalFiles":5,"truncated":true`)
	a.expect("list_files", `{"filePath":"bin/"}`, `"files":["bin/run.sh"]`)
	a.expect("read_file", `{"filePath":"build/make.go","startLine":2,"endLine":3}`, `"content":"2\n3\n","startLine":2,"endLine":3,"totalLines":5`)
	a.expectError("read_file", `{"filePath":"build/make.go","startLine":6}`, tools.ErrNoSuchLines)
	a.expect("search_code", `{"query":"needle"}`,
		`[{"path":"bin/run.sh","line":1,"text":"Needle <b>"},{"path":"wide.txt","line":1,"text":"needle"}],"truncated":false`)
}

func TestPagesAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	content := strings.Repeat("字\n", 7000) + strings.Repeat("长", 20_000) + "\n"
	a.Write("count.txt", content)
	patch := a.Sh("git diff | grep -v ^index") + "\n"
	for _, test := range []struct{ tool, key, value, offsetName, nextName, text, want string }{
		{"read_file", "filePath", "count.txt", "offset", "nextOffset", "content", content},
		{"get_diff", "filePath", "count.txt", "offset", "nextOffset", "patch", patch},
		{"git", "command", "diff", "byte_offset", "nextByteOffset", "output", patch},
	} {
		var pages []string
		for offset := any(0); offset != nil; {
			page := decode[map[string]any](a.expect(test.tool, object(test.key, test.value, test.offsetName, offset)))
			pages, offset = append(pages, page[test.text].(string)), page[test.nextName]
			if isCut := page["truncated"] == true; isCut != (offset != nil) {
				t.Errorf("%s: page %d is cut: %t", test.tool, len(pages), isCut)
			}
		}
		if len(pages) < 2 || strings.Join(pages, "") != test.want {
			t.Errorf("%s: %d pages do not add up", test.tool, len(pages))
		}
	}
}

func TestSyncAnalysis(t *testing.T) {
	t.Parallel()
	connect(gittest.Awkward(t, "diverged-conflict")).
		expect("get_sync_analysis", "", `"nextStep":"diverged"`, `"ahead":2,"behind":1`, `"conflicts":["notes.txt"]`, `"freshness":"cached"`)

	a := connect(gittest.Awkward(t, "stale-remote"))
	a.table.Rules.ReadOnly = true
	a.expect("get_sync_analysis", `{"refreshRemote":true}`, `"behind":0`, `"freshness":"cached"`, `"fetchError"`)
	a.table.Rules.ReadOnly = false
	a.expect("get_sync_analysis", `{"refreshRemote":true}`, `"behind":1`, `"freshness":"fresh"`)
}

func TestConflicts(t *testing.T) {
	t.Parallel()
	connect(gittest.Awkward(t, "mid-rebase")).
		expect("get_conflicts", "", `"operation":"rebase"`, `"step":2,"steps":3`, `{"path":"notes.txt","kind":"both_modified"}`)
}

func TestGitLists(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 3))
	a.Sh(`git branch other; git remote add origin https://me:hunter2@example.com/a.git; echo edit >1.txt; git stash -qm Kept
		git mv 2.txt two.txt; touch $'new\n M forged'`)
	a.expect("git", `{"command":"status"}`, `"## main\nR  2.txt -> two.txt\n?? \"new\\n M forged\"\n","exitCode":0`)
	a.expect("git", `{"command":"log","limit":1,"cursor":"1"}`, ` Commit 2\n"`, `"nextCursor":"2"`)
	a.expect("git", `{"command":"remote"}`, `origin\thttps://example.com/a.git (fetch)`)
	a.expect("git", `{"command":"branch"}`, `"* main\n  other\n"`)
	a.expect("git", `{"command":"stash"}`, `stash@{0}: On main: Kept`)
	a.expect("git", `{"command":"worktree","subcommand":"list"}`, `[main]`)
	a.expect("git", `{"command":"diff","target":"HEAD~2..HEAD~1"}`, `-1\n+2`)
}

func TestBadCallsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	before := a.Bytes()
	for _, text := range []string{"{", "[]", `{"action":"explode"}`, `{"action":"undo","approve":true}`, `{"action":"revert","mainline":"one"}`} {
		a.expectError("create_operation_plan", text, arguments.ErrInvalid)
	}
	for _, test := range []struct {
		tool, arguments string
		want            error
	}{
		{"run_plan", "{}", tools.ErrUnknownTool},
		{"search_code", object("query", strings.Repeat("x", 10<<20)), arguments.ErrTooLarge},
		{"search_code", `{"query":""}`, tools.ErrBadQuery},
		{"get_commit_history", `{"limit":-1}`, arguments.ErrInvalid},
		{"get_commit_history", `{"filePath":"../x"}`, policy.ErrOutside},
		{"get_commit_details", `{"commitId":"--output=x"}`, git.ErrUnknownRevision},
		{"get_operation_status", `{"planId":"none"}`, plan.ErrUnknown},
		{"create_operation_plan", `{"action":"merge","target":"--abort"}`, git.ErrUnknownRevision},
		{"create_operation_plan", `{"action":"discard","paths":["../x"]}`, policy.ErrOutside},
		{"create_operation_plan", object("action", "undo", "reason", strings.Repeat("字", 1001)), tools.ErrLongReason},
		{"git", `{"command":"push"}`, arguments.ErrInvalid},
		{"git", `{"command":"log","args":["--all"]}`, arguments.ErrInvalid},
		{"git", `{"command":"log","force":true}`, gitcall.ErrStrayField},
		{"git", `{"command":"log","cursor":"next"}`, gitcall.ErrBadCursor},
		{"git", `{"command":"checkout"}`, gitcall.ErrMissingField},
		{"git", `{"command":"diff","target":"--output=x"}`, git.ErrUnknownRevision},
	} {
		a.expectError(test.tool, test.arguments, test.want)
	}
	a.ExpectState("after bad calls", before, a.Bytes())
}
