package agentsetup

import (
	_ "embed"
	"errors"
	"strings"
)

//go:embed opencode-plugin.js
var plugin string

// pluginEdit writes a whole file, and touches none of that name that is someone else's.
func pluginEdit(file string, program Program) edit {
	isOthers := func(text string) bool { return text != "" && !strings.HasPrefix(text, "// Belay's plugin") }
	add := func(text string) (string, error) {
		if isOthers(text) {
			return "", errors.New("it is another plugin of that name")
		}
		return strings.Replace(plugin, `["COMMAND"]`, quoted(program.hookArguments("opencode")), 1), nil
	}
	remove := func(text string) (string, error) {
		if isOthers(text) {
			return text, nil
		}
		return "", nil
	}
	return edit{file: file, add: add, remove: remove}
}
