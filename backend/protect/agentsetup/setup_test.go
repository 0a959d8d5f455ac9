//go:build unix

package agentsetup_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/git/gittest"
	"belay/backend/protect/agentsetup"
	"belay/backend/protect/hook"
)

var program = agentsetup.Program{Path: "/opt/my belay/it's/belay-cli", Home: "/my home"}

func newHome(t *testing.T) gittest.Repo {
	home := gittest.Repo{T: t, Dir: t.TempDir()}
	t.Setenv("HOME", home.Dir)
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, "")
	}
	return home
}

func change(t *testing.T, agent string, remove bool, program agentsetup.Program) []agentsetup.Change {
	t.Helper()
	request := agentsetup.Request{Agent: agent, Remove: remove}
	changes := gittest.Must(agentsetup.Plan(request, program))
	if err := agentsetup.Apply(request, program, changes); err != nil {
		t.Fatal(err)
	}
	return changes
}

func statusOf(agent string) agentsetup.Status {
	statuses := agentsetup.Statuses(program)
	return statuses[slices.IndexFunc(statuses, func(status agentsetup.Status) bool { return status.Agent == agent })]
}

func TestEachAgentIsSetUpOnceAndCanBeLeftAsItWas(t *testing.T) {
	for _, agent := range hook.Agents {
		home := newHome(t)
		for _, changed := range change(t, agent, false, program) {
			parse := map[string]func([]byte, any) error{".json": json.Unmarshal, ".toml": toml.Unmarshal}[filepath.Ext(string(changed.File))]
			content := gittest.Must(os.ReadFile(string(changed.File)))
			if parse != nil && parse(content, new(map[string]any)) != nil {
				t.Errorf("%s cannot be read:\n%s", changed.File, content)
			}
			if shown := strings.ReplaceAll("\n"+changed.Diff, "\n+ ", "\n")[1:]; shown != string(content) {
				t.Errorf("%s has\n%s\nbut the change was\n%s", changed.File, content, changed.Diff)
			}
		}
		if again := change(t, agent, false, program); len(again) > 0 || !statusOf(agent).IsSetUp {
			t.Errorf("%s: a second time changes %+v", agent, again)
		}
		change(t, agent, true, program)
		home.Expect("find . -type f", "")
	}
}

func TestAllElseInAFileStaysAsItWasWritten(t *testing.T) {
	const own = `{"type": "command", "command": "lint"}`
	for name, test := range map[string]struct{ agent, file, text string }{
		"tabs":      {"claude-code", ".claude/settings.json", "{\n\t\"z\": 1e3,\n\t\"a\": \"<\\u00e9>\"\n}"},
		"Windows":   {"claude-code", ".claude/settings.json", "\uFEFF{\r\n    \"model\": \"x\"\r\n}\r\n"},
		"own hooks": {"claude-code", ".claude/settings.json", "{\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [" + own + "]}\n    ]\n  }\n}\n"},
		"comments":  {"gemini", ".gemini/settings.json", "// Mine\n{\n  \"mcpServers\": {\n    \"other\": {}, // kept\n  },\n  \"theme\": \"dark\" // beside\n}\n"},
		"JSONC":     {"opencode", ".config/opencode/opencode.jsonc", "{\n  /* Mine */\n  \"theme\": \"x\",\n}\n"},
		"TOML":      {"codex", ".codex/config.toml", "# Mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'y' # beside\n"},
	} {
		t.Run(name, func(t *testing.T) {
			home := newHome(t)
			home.Write("dotfiles/file", test.text)
			home.Sh("mkdir -p $(dirname " + test.file + "); ln -s $PWD/dotfiles/file " + test.file + "; chmod 640 dotfiles/file")

			change(t, test.agent, false, program)
			home.Expect("grep -q belay-cli dotfiles/file; stat -c %a dotfiles/file", "640")
			change(t, test.agent, true, program)
			if got := string(gittest.Must(os.ReadFile(home.Dir + "/" + test.file))); got != test.text {
				t.Errorf("got %q, want %q", got, test.text)
			}
		})
	}
}

func TestAProgramThatHasMovedTakesItsOldEntriesPlace(t *testing.T) {
	home := newHome(t)
	for _, agent := range hook.Agents {
		change(t, agent, false, agentsetup.Program{Path: "/old/belay"})
		if status := statusOf(agent); status.IsSetUp || !status.HasAny {
			t.Errorf("got %+v", status)
		}
		change(t, agent, false, program)
	}
	home.Expect("grep -rl /old . || true", "")
}

func TestTheHooksCommandRunsInAShell(t *testing.T) {
	home := newHome(t)
	home.Write("it's here/belay-cli", "#!/bin/sh\nprintf '%s|' \"$@\"")
	home.Sh("chmod +x it*/belay-cli")
	change(t, "cursor", false, agentsetup.Program{Path: home.Dir + "/it's here/belay-cli", Home: "/$my home"})

	var file struct {
		Hooks map[string][]struct{ Command string }
	}
	if err := json.Unmarshal([]byte(home.Sh("cat .cursor/hooks.json")), &file); err != nil {
		t.Fatal(err)
	}
	home.Expect(file.Hooks["preToolUse"][0].Command, "--home|/$my home|hook|cursor|")
}

func TestAFileThatCannotBeEditedStopsEveryChange(t *testing.T) {
	for _, text := range []string{"{", "[]", `{"mcpServers": []}`, "\xff\xfe{\x00}\x00"} {
		home := newHome(t)
		home.Write(".claude.json", text)
		if _, err := agentsetup.Plan(agentsetup.Request{Agent: "claude-code"}, program); !errors.Is(err, agentsetup.ErrUnreadable) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestOnlyWhatWasShownIsWritten(t *testing.T) {
	home := newHome(t)
	request := agentsetup.Request{Agent: "gemini"}
	shown := gittest.Must(agentsetup.Plan(request, program))
	home.Write(".gemini/settings.json", `{"theme": "dark"}`)
	if err := agentsetup.Apply(request, program, shown); !errors.Is(err, agentsetup.ErrChanged) {
		t.Errorf("got %v", err)
	}
	home.Expect("cat .gemini/settings.json", `{"theme": "dark"}`)
}

func TestWhatTheUserHasAddedToBelaysOwnEntriesStays(t *testing.T) {
	home := newHome(t)
	home.Write(".codex/config.toml", "[mcp_servers.belay]\nenabled_tools = ['status']\ncommand = 'old'\n")
	home.Write(".codex/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"command": "./notify && belay hook codex"}]}]}}`)
	change(t, "codex", false, program)
	home.Expect("grep -c 'enabled_tools\\|^command.*belay-cli' .codex/config.toml", "2")
	change(t, "codex", true, program)
	home.Expect("grep -c 'notify' .codex/hooks.json", "1")
}
