package agentsetup

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tomlEdit works on lines, since the library would lose the user's comments. It checks the
// result with the library.
func tomlEdit(file string, program Program) edit {
	table := []string{"[mcp_servers.belay]", "command = " + quoted(program.Path), `args = ["mcp"]`}
	if program.Home != "" {
		table = append(table, "env = { BELAY_HOME = "+quoted(program.Home)+" }")
	}
	own := strings.Join(table, "\n") + "\n"

	remove := func(text string) (string, error) { return checkedTOML(withoutOwnTable(text)) }
	add := func(text string) (string, error) {
		if updated, hasTable := withOwnKeys(text, table[1:]); hasTable {
			return checkedTOML(updated)
		}
		if text != "" {
			text = strings.TrimSuffix(text, "\n") + "\n\n"
		}
		return checkedTOML(text + own)
	}
	return edit{file: file, add: add, remove: remove}
}

// quoted is a string in JSON, and so in TOML and in JavaScript.
func quoted(value any) string {
	text, _ := json.Marshal(value) // it holds only text
	return string(text)
}

func checkedTOML(text string) (string, error) {
	var parsed map[string]any
	return text, toml.Unmarshal([]byte(text), &parsed)
}

var (
	tableHeader = regexp.MustCompile(`^\s*\[`)
	ownHeader   = regexp.MustCompile(`^\s*\[\s*mcp_servers\s*\.\s*["']?belay["']?\s*[.\]]`)
)

// withoutOwnTable keeps the comments and blank lines that follow it, and takes the blank line before it.
func withoutOwnTable(text string) string {
	kept := ""
	trailing := ""
	isOwn := false
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		switch {
		case ownHeader.MatchString(line):
			if !isOwn && strings.HasSuffix(kept, "\n\n") {
				kept = strings.TrimSuffix(kept, "\n")
			}
			isOwn, trailing = true, ""
		case tableHeader.MatchString(line), !isOwn:
			kept += trailing + line
			isOwn, trailing = false, ""
		case content == "", strings.HasPrefix(content, "#"):
			trailing += line
		default:
			trailing = ""
		}
	}
	return kept + trailing
}

// withOwnKeys rewrites the keys of Belay's own in a table that is there, and keeps the user's.
// What the user has put in env stays too.
func withOwnKeys(text string, lines []string) (_ string, hasTable bool) {
	var updated strings.Builder
	isOwn := false
	for line := range strings.Lines(text) {
		if tableHeader.MatchString(line) {
			isOwn = ownHeader.MatchString(line) && strings.Count(line, ".") == 1
		}
		key, _, _ := strings.Cut(line, "=")
		switch key = strings.TrimSpace(key); {
		case isOwn && !hasTable:
			hasTable = true
			updated.WriteString(strings.TrimSuffix(line, "\n") + "\n" + lines[0] + "\n" + lines[1] + "\n")
		case !isOwn || key != "command" && key != "args":
			updated.WriteString(line)
		}
	}
	return updated.String(), hasTable
}
