package mcp

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

// Recipe is what a user adds to one client's configuration. Belay never edits it.
type Recipe struct {
	Client string `json:"client"`
	File   string `json:"file"`
	Text   string `json:"text"`
}

// Recipes start program as the bridge, with the variables in env.
func Recipes(program string, env map[string]string, goos string) []Recipe {
	type object = map[string]any
	server := func(fields object, envKey string) object {
		if len(env) > 0 {
			fields[envKey] = env
		}
		return object{"belay": fields}
	}
	common := indented(object{"mcpServers": server(object{"command": program, "args": []string{"mcp"}}, "env")})

	// A JSON string is also a TOML string.
	toml := []string{"[mcp_servers.belay]", "command = " + indented(program), `args = ["mcp"]`}
	for name, value := range env {
		toml = append(toml, "env."+name+" = "+indented(value))
	}
	desktopFolder := map[string]string{"darwin": "~/Library/Application Support/Claude/", "windows": `%AppData%\Claude\`}[goos]
	return []Recipe{
		{"Claude Code", ".mcp.json", common},
		{"Claude Desktop", desktopFolder + "claude_desktop_config.json", common},
		{"Cursor", "~/.cursor/mcp.json", common},
		{"VS Code", ".vscode/mcp.json", indented(object{"servers": server(object{"type": "stdio", "command": program, "args": []string{"mcp"}}, "env")})},
		{"Codex", "~/.codex/config.toml", strings.Join(toml, "\n")},
		{"OpenCode", "opencode.json", indented(object{"mcp": server(object{"type": "local", "command": []string{program, "mcp"}}, "environment")})},
	}
}

// HookRecipe makes Claude Code save a point before each of its shell commands.
func HookRecipe(program string) Recipe {
	type object = map[string]any
	command := "'" + strings.ReplaceAll(filepath.ToSlash(program), "'", `'\''`) + "' recovery save --auto"
	hook := object{"matcher": "Bash", "hooks": []object{{"type": "command", "command": command}}}
	return Recipe{"Claude Code", "~/.claude/settings.json", indented(object{"hooks": object{"PreToolUse": []object{hook}}})}
}

func indented(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ") // it holds only strings
	return string(text)
}
