package agentsetup

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"belay/backend/platform/desktop"
	"belay/backend/platform/settings"
)

// Program is how an agent is to start Belay.
type Program struct {
	Path string
	// Home is the value of BELAY_HOME, if that is set.
	Home string
}

// ThisProgram is the Belay that is running.
func ThisProgram() (Program, error) {
	path, err := desktop.OwnProgram(desktop.CommandLine)
	return Program{Path: path, Home: settings.ChosenHome()}, err
}

// shell is what runs a hook's command.
type shell int

const (
	// posixShell is sh, or Git Bash on Windows.
	posixShell shell = iota
	// systemShell is sh, or PowerShell on Windows.
	systemShell
)

func (p Program) hookArguments(agent string) []string {
	arguments := []string{filepath.ToSlash(p.Path)}
	if p.Home != "" {
		arguments = append(arguments, "--home", filepath.ToSlash(p.Home))
	}
	return append(arguments, "hook", agent)
}

// plainWord needs no quotes in any shell.
var plainWord = regexp.MustCompile(`^[\w/:.-]+$`)

func (p Program) hookCommand(agent string, in shell) string {
	isPowerShell := in == systemShell && runtime.GOOS == "windows"
	quote := `'\''`
	if isPowerShell {
		quote = `''`
	}
	words := p.hookArguments(agent)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", quote) + "'"
		}
	}
	if isPowerShell && strings.HasPrefix(words[0], "'") {
		words[0] = "& " + words[0] // else it is only a string
	}
	return strings.Join(words, " ")
}

// ownCommand matches what [Program.hookCommand] gives, wherever the program was then, and no
// command that does anything more.
var ownCommand = regexp.MustCompile(`^(& )?(` + oneWord + `)( --home (` + oneWord + `))? hook (claude-code|codex|cursor|gemini)$`)

const oneWord = `[\w/:.-]+|'[^']*'((\\')?'[^']*')*`

func isOwnCommand(command string) bool {
	return ownCommand.MatchString(command) && strings.Contains(strings.ToLower(command), "belay")
}

func (p Program) server(flags ...string) object {
	server := object{"command": p.Path, "args": append(flags, "mcp")}
	if p.Home != "" {
		server["env"] = object{"BELAY_HOME": p.Home}
	}
	return server
}
