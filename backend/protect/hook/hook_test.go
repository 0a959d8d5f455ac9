package hook_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/protect/hook"
	"belay/backend/recovery"
	"belay/backend/recovery/author"
	"belay/backend/workspace/workspacetest"
)

func TestMain(m *testing.M) { workspacetest.Main(m) }

// session is an agent at work in a project. Its hooks run in another folder.
type session struct {
	workspacetest.User
	agent   string
	handler hook.Handler
}

func newSession(t *testing.T, agent string) *session {
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 2)))
	return &session{User: u, agent: agent, handler: hook.Handler{
		Options:      recovery.Options{Projects: u.Projects()},
		Sessions:     t.TempDir(),
		KeepsPrompts: true,
		IsOff:        func(*git.Repository) bool { return false },
		Deadline:     time.Now().Add(time.Hour),
	}}
}

// send takes an event in which DIR stands for the project's folder.
func (s *session) send(event string) {
	s.T.Helper()
	input := strings.NewReader(strings.ReplaceAll(event, "DIR", s.Dir))
	if left, err := s.handler.Handle(s.T.Context(), hook.Read(s.agent, input, filepath.Dir(s.Dir))); err != nil || len(left) > 0 {
		s.T.Fatalf("%s: got %v, %v", event, left, err)
	}
}

func (s *session) event(name, more string) {
	s.T.Helper()
	s.send(`{"hook_event_name": "` + name + `", "session_id": "s1", "cwd": "DIR", ` + more + `}`)
}

func shell(command string) string {
	return fmt.Sprintf(`"tool_name": "Bash", "tool_use_id": %[1]q, "tool_input": {"command": %[1]q}`, command)
}

func (s *session) run(command string) {
	s.T.Helper()
	s.event("PreToolUse", shell(command))
	s.Sh(command)
	s.event("PostToolUse", shell(command))
}

// expectAuthors takes each point's edits and author, the oldest first.
func (s *session) expectAuthors(want ...string) {
	s.T.Helper()
	var got []string
	for _, moment := range gittest.Must(s.Space.Points.Timeline.ListAll()) {
		who := "person"
		if moment.Agent != nil {
			who = strings.TrimSpace(moment.Agent.Name + " " + moment.Agent.Prompt)
		}
		if moment.Edits != nil {
			got = append([]string{fmt.Sprint(moment.Edits.Paths, " ", who)}, got...)
		}
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		s.T.Errorf("got %q, want %q", got, want)
	}
}

func TestEachAgentsEventsAreUnderstood(t *testing.T) {
	t.Parallel()
	const usual = `"session_id": "s1", "cwd": "DIR"`
	const cursor = `"conversation_id": "s1", "workspace_roots": ["DIR"], "cursor_version": "2"`
	for _, test := range []struct{ hook, name, mark, fields, prompt, before, after, tool string }{
		{"claude-code", "claude-code", "", usual, "UserPromptSubmit", "PreToolUse", "PostToolUse", "Bash"},
		{"claude-code", "claude-code", "", usual, "UserPromptSubmit", "PreToolUse", "PostToolUseFailure", "PowerShell"},
		{"codex", "codex", "", usual, "UserPromptSubmit", "PreToolUse", "PostToolUse", "Bash"},
		{"cursor", "cursor", "\uFEFF", cursor, "beforeSubmitPrompt", "preToolUse", "postToolUse", "Shell"},
		{"claude-code", "cursor", "", cursor, "beforeSubmitPrompt", "preToolUse", "postToolUse", "Shell"},
		{"gemini", "gemini", "", usual, "BeforeAgent", "BeforeTool", "AfterTool", "run_shell_command"},
		{"opencode", "opencode", "", usual, "chat.message", "tool.execute.before", "tool.execute.after", "bash"},
	} {
		t.Run(test.hook+" "+test.tool, func(t *testing.T) {
			t.Parallel()
			s := newSession(t, test.hook)
			send := func(name, more string) {
				s.send(test.mark + `{"hook_event_name": "` + name + `", ` + test.fields + `, ` + more + "}\r\n")
			}
			call := `"tool_name": "` + test.tool + `", "tool_input": {"command": "git clean -f"}`
			send(test.prompt, `"prompt": "Tidy up"`)
			s.Sh("echo mine >mine.txt")
			send(test.before, call)
			s.Sh("git clean -qf")
			send(test.after, call)

			s.expectAuthors("[mine.txt] person", "[mine.txt] "+test.name+" Tidy up")
			got := *s.Losses()[0].Agent
			want := author.Agent{Name: test.name, Session: "s1", Prompt: "Tidy up", Command: "git clean -f", Tool: test.tool, Turn: got.Turn}
			if got != want || got.Turn == "" {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAChangeOutsideAToolCallIsNeverTheAgents(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude-code")
	s.event("UserPromptSubmit", `"prompt": "One"`)
	s.run("echo agent >a")

	s.event("PreToolUse", shell("refused"))
	s.Sh("echo mine >b")
	s.run("echo agent >c")

	s.Sh("echo mine >d")
	s.event("PostToolUse", shell("never began"))

	const read = `"tool_name": "Read", "tool_input": {"file_path": "DIR/a"}`
	s.event("PreToolUse", read)
	s.Sh("echo mine >e")
	s.event("PostToolUse", read)

	s.event("Stop", `"stop_hook_active": false`)
	s.Sh("echo mine >f")
	s.event("PostToolUse", shell("refused"))
	s.event("UserPromptSubmit", `"prompt": "Two"`)
	s.run("echo agent >g")
	s.expectAuthors("[a] claude-code One", "[b] person", "[c] claude-code One", "[d] person", "[e] person", "[f] person", "[g] claude-code Two")
}

func TestAnEditingToolGetsOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	s := newSession(t, "codex")
	const patch = `"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Add File: new/a.txt\n+a\n*** End Patch"}`
	s.event("PreToolUse", patch)
	s.LossesAfter("echo while it asked for permission >mine.txt")
	s.Sh("mkdir new; echo a >new/a.txt")
	s.event("PostToolUse", patch)
	s.expectAuthors("[mine.txt] person", "[new/a.txt] codex")
}

func TestWhatTheWatcherSavesDuringACallIsTheAgentsToo(t *testing.T) {
	t.Parallel()
	s := newSession(t, "codex")
	s.handler.KeepsPrompts = false
	s.event("UserPromptSubmit", `"prompt": "private words"`)
	s.event("PreToolUse", shell("make"))
	s.LossesAfter("echo 1 >a")
	s.Sh("echo 2 >b; ! grep -r 'private words' .. '" + s.handler.Sessions + "'")
	s.event("PostToolUse", shell("make"))
	s.expectAuthors("[a] codex", "[b] codex")
}

func TestTheWorktreeOfTheEditedFileIsSaved(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude-code")
	s.Sh("git worktree add -q ../side")
	const write = `"tool_name": "Write", "tool_input": {"file_path": "DIR/../side/new.txt"}`
	s.event("PreToolUse", write)
	s.Sh("echo new >../side/new.txt")
	s.event("PostToolUse", write)
	s.expectAuthors("[new.txt] claude-code")

	s.run("git worktree remove -f ../side")
	if losses := s.Losses(); len(losses) != 1 || losses[0].Agent == nil || losses[0].Worktree != "side" {
		t.Errorf("got %+v", losses)
	}
}

func TestTheAgentThatDeletesAProjectIsNamed(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude-code")
	s.run("cd ..; rm -rf project")
	kept := recovery.DescribeKept(s.Projects().Missing())
	if len(kept) != 1 || kept[0].Deletion.Agent.Command != "cd ..; rm -rf project" || s.Around("ls") != "projects" {
		t.Errorf("got %+v", kept)
	}
}

func TestInputThatMeansNothingDoesNothing(t *testing.T) {
	t.Parallel()
	s := newSession(t, "gemini")
	for _, input := range []string{"", "{", "null", "[1]", "\xff\xfe\x00", `{"cwd": 1, "tool_input": "x", "workspace_roots": {}}`, `{"cwd": "/no/such"}`} {
		s.send(input)
	}
	s.handler.IsOff = func(*git.Repository) bool { return true }
	s.run("true")
	s.Sh("test ! -e .git/belay")
}

func TestAnEditWhileACommandWaitedForPermissionIsNotTheAgents(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude-code")
	s.event("PreToolUse", shell("make"))
	s.LossesAfter("echo mine >essay.md; sleep 2.2")
	s.Sh("echo built >made.txt")
	s.event("PostToolUse", shell("make")+`, "duration_ms": 10`)
	s.expectAuthors("[essay.md] person", "[made.txt] claude-code")
}

func TestAnAgentThatAskedAndTellsNoDurationGetsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	for agent, asking := range map[string]string{"codex": "PermissionRequest", "gemini": "Notification"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			s := newSession(t, agent)
			s.event("PreToolUse", shell("make"))
			s.event(asking, `"tool_name": "Bash"`)
			s.LossesAfter("rm 1.txt")
			s.Sh("echo mine >essay.md; sleep 2.2; echo built >made.txt")
			s.event("PostToolUse", shell("make"))
			s.run("echo later >later.txt; sleep 2.2") // this one did not wait
			s.expectAuthors("[1.txt] person", "[essay.md made.txt] person", "[later.txt] "+agent)
		})
	}
}

func TestAProjectThatACommandNamesIsSaved(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"cd project && git clean -fd", `git -C "project" reset --hard`, "rm -rf ./project/.git"} {
		s := newSession(t, "codex")
		s.send(`{"hook_event_name": "PreToolUse", "cwd": "DIR/..", ` + shell(command) + "}")
		s.Expect("ls .git/belay/points | wc -l", "1")
	}
}
