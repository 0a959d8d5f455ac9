package desktop

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"belay/backend/platform/login"
)

// agentPrograms are those of the agents that have hooks, by the names that `belay setup` takes.
var agentPrograms = map[string]string{
	"claude-code": "claude",
	"codex":       "codex",
	"cursor":      "cursor-agent",
	"gemini":      "gemini",
	"opencode":    "opencode",
}

// InstalledAgents lists those whose program is on the user's PATH.
func InstalledAgents(ctx context.Context) []string {
	login.Wait(ctx)
	installed := []string{}
	for _, agent := range slices.Sorted(maps.Keys(agentPrograms)) {
		if _, err := login.LookPath(agentPrograms[agent]); err == nil {
			installed = append(installed, agent)
		}
	}
	return installed
}

// Start is what to run in a new terminal. Either may be empty.
type Start struct {
	// SetUp is a line for the shell that the user has written. If it fails, the agent is not started.
	SetUp string `json:"setUp"`
	Agent string `json:"agent"`
}

// OpenTerminal runs something in a folder, where the user sees it, and then leaves them a shell.
func OpenTerminal(ctx context.Context, chosen, folder string, run Start) error {
	if _, err := os.Stat(folder); err != nil {
		return ErrNoFile.With("path", folder)
	}
	cmd, err := find(ctx, Terminal, chosen, folder)
	if err != nil {
		return err
	}
	suffix, text := run.script(runtime.GOOS, folder)
	script, err := os.CreateTemp("", "belay-start-*"+suffix)
	if err != nil {
		return err
	}
	_, err = script.WriteString(text)
	if err := errors.Join(err, script.Close(), os.Chmod(script.Name(), 0o700)); err != nil {
		return err
	}
	cmd.Args = running(cmd.Args, runtime.GOOS, script.Name())
	return start(cmd)
}

// script is the one way to hand every terminal a command with no quoting lost. It deletes itself.
func (s Start) script(system, folder string) (suffix, text string) {
	if system == "windows" {
		lines := []string{"@echo off", "chcp 65001 >nul"}
		if s.SetUp != "" {
			lines = append(lines, "call "+s.SetUp, "if errorlevel 1 goto end")
		}
		if program := agentPrograms[s.Agent]; program != "" {
			lines = append(lines, "call "+program)
		}
		return ".cmd", strings.Join(append(lines, ":end", `(goto) 2>nul & del "%~f0"`, ""), "\r\n")
	}
	steps := []string{"cd " + shellQuote(folder)}
	if s.SetUp != "" {
		// It is not a subshell, so the agent gets what it exports.
		steps = append(steps, "eval "+shellQuote(s.SetUp))
	}
	if program := agentPrograms[s.Agent]; program != "" {
		steps = append(steps, program)
	}
	return ".command", fmt.Sprintf("#!/usr/bin/env bash\nrm -f \"$0\"\n%s\nexec \"${SHELL:-sh}\"\n", strings.Join(steps, " && "))
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// commandFlags are what a terminal wants before a command, if not -e.
var commandFlags = map[string][]string{
	"xdg-terminal-exec": {},
	"ptyxis":            {"--"},
	"gnome-terminal":    {"--"},
	"kitty":             {},
	"foot":              {},
	"wezterm":           {"start", "--"},
}

// running makes a terminal's command line run a script.
func running(words []string, system, script string) []string {
	program := filepath.Base(words[0])
	flags, isKnown := commandFlags[program]
	switch {
	case system == "windows":
		flags = []string{"cmd", "/k"}
	case program == "open":
		words = slices.DeleteFunc(words, func(word string) bool { return word == "." })
	case !isKnown:
		flags = []string{"-e"}
	}
	return slices.Concat(words, flags, []string{script})
}
