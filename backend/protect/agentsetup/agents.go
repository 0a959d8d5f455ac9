package agentsetup

import (
	"cmp"
	"os"
	"path/filepath"
)

type object = map[string]any

// edit changes one of an agent's files.
type edit struct {
	file string
	// add and remove take the file's text, which is empty if there is none.
	add, remove func(text string) (string, error)
}

// agent is one that Belay can be set up for.
type agent struct {
	name string
	// folder is where it keeps the user's configuration.
	folder func(home string) string
	edits  func(folder, home string, program Program) []edit
}

var agents = map[string]agent{
	"claude-code": {name: "Claude Code", folder: folderIn("CLAUDE_CONFIG_DIR", ".claude"), edits: claudeCodeEdits},
	"codex":       {name: "Codex", folder: folderIn("CODEX_HOME", ".codex"), edits: codexEdits},
	"cursor":      {name: "Cursor", folder: folderIn("", ".cursor"), edits: cursorEdits},
	"gemini":      {name: "Gemini CLI", folder: folderIn("", ".gemini"), edits: geminiEdits},
	"opencode":    {name: "OpenCode", folder: openCodeFolder, edits: openCodeEdits},
}

func folderIn(variable, usual string) func(string) string {
	return func(home string) string { return cmp.Or(os.Getenv(variable), filepath.Join(home, usual)) }
}

// hookSeconds is well past the time in which the hook returns.
const hookSeconds = 10

// nestedHooks has Claude Code's shape, which Codex and Gemini CLI share.
func nestedHooks(command string, timeout int, tools string, ofTools, others []string) map[string]object {
	run := []object{{"type": "command", "command": command, "timeout": timeout}}
	hooks := map[string]object{}
	for _, event := range ofTools {
		hooks[event] = object{"matcher": tools, "hooks": run}
	}
	for _, event := range others {
		hooks[event] = object{"hooks": run}
	}
	return hooks
}

func claudeCodeEdits(folder, home string, program Program) []edit {
	hooks := nestedHooks(program.hookCommand("claude-code", posixShell), hookSeconds, "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit",
		[]string{"PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure"}, []string{"UserPromptSubmit", "Stop"})
	state := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	return []edit{
		jsonEdit(filepath.Join(folder, "settings.json"), hookEntries(hooks)),
		jsonEdit(state, member{section: "mcpServers", value: program.server()}),
	}
}

func codexEdits(folder, _ string, program Program) []edit {
	hooks := nestedHooks(program.hookCommand("codex", systemShell), hookSeconds, "Bash|apply_patch",
		[]string{"PreToolUse", "PermissionRequest", "PostToolUse"}, []string{"UserPromptSubmit", "Stop"})
	return []edit{
		jsonEdit(filepath.Join(folder, "hooks.json"), hookEntries(hooks)),
		tomlEdit(filepath.Join(folder, "config.toml"), program),
	}
}

func cursorEdits(folder, _ string, program Program) []edit {
	command := program.hookCommand("cursor", systemShell)
	hooks := hookEntries{"beforeSubmitPrompt": {"command": command}, "stop": {"command": command}}
	for _, event := range []string{"preToolUse", "postToolUse", "postToolUseFailure"} {
		hooks[event] = object{"command": command, "matcher": "Shell|Write|StrReplace|Delete|ApplyPatch"}
	}
	return []edit{
		jsonEdit(filepath.Join(folder, "hooks.json"), hooks, formatVersion{}),
		// Cursor may start it in the home folder.
		jsonEdit(filepath.Join(folder, "mcp.json"), member{section: "mcpServers", value: program.server("-C", "${workspaceFolder}")}),
	}
}

func geminiEdits(folder, _ string, program Program) []edit {
	hooks := nestedHooks(program.hookCommand("gemini", systemShell), 1000*hookSeconds, "run_shell_command|write_file|replace",
		[]string{"BeforeTool", "AfterTool"}, []string{"BeforeAgent", "Notification", "AfterAgent"})
	return []edit{
		jsonEdit(filepath.Join(folder, "settings.json"), hookEntries(hooks), member{section: "mcpServers", value: program.server()}),
	}
}

func openCodeFolder(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
}

func openCodeEdits(folder, _ string, program Program) []edit {
	server := object{"type": "local", "command": []string{program.Path, "mcp"}}
	if program.Home != "" {
		server["environment"] = object{"BELAY_HOME": program.Home}
	}
	config := filepath.Join(folder, "opencode.json")
	if _, err := os.Stat(config + "c"); err == nil {
		config += "c"
	}
	return []edit{
		pluginEdit(filepath.Join(folder, "plugins", "belay.js"), program),
		jsonEdit(config, member{section: "mcp", value: server}),
	}
}
