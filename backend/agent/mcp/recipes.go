package mcp

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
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
	configuration := func(serversKey, envKey string, server object) string {
		if len(env) > 0 {
			server[envKey] = env
		}
		return indented(object{serversKey: object{"belay": server}})
	}
	args := []string{"mcp"}
	common := configuration("mcpServers", "env", object{"command": program, "args": args})
	vsCode := configuration("servers", "env", object{"type": "stdio", "command": program, "args": args})
	openCode := configuration("mcp", "environment", object{"type": "local", "command": []string{program, "mcp"}})

	// A JSON string is also a TOML string.
	toml := []string{"[mcp_servers.belay]", "command = " + indented(program), `args = ["mcp"]`}
	for name, value := range env {
		toml = append(toml, "env."+name+" = "+indented(value))
	}
	return []Recipe{
		{"Claude Code", ".mcp.json", common},
		{"Claude Desktop", claudeDesktopFolder(goos) + "claude_desktop_config.json", common},
		{"Cursor", "~/.cursor/mcp.json", common},
		{"VS Code", ".vscode/mcp.json", vsCode},
		{"Codex", "~/.codex/config.toml", strings.Join(toml, "\n")},
		{"OpenCode", "opencode.json", openCode},
	}
}

// claudeDesktopFolder is empty, or ends in a separator.
func claudeDesktopFolder(goos string) string {
	switch goos {
	case "darwin":
		return "~/Library/Application Support/Claude/"
	case "windows":
		// Windows gives a packaged application, as from the Store, an AppData of its own.
		packages, _ := fs.Glob(os.DirFS(os.Getenv("LOCALAPPDATA")), "Packages/Claude_*") // the pattern is well formed
		if len(packages) > 0 {
			return `%LocalAppData%\Packages\` + path.Base(packages[0]) + `\LocalCache\Roaming\Claude\`
		}
		return `%AppData%\Claude\`
	}
	return ""
}

func indented(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ") // it holds only strings
	return string(text)
}
