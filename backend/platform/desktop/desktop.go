// Package desktop hands a file to the user's editor, terminal or file manager. It
// never asks the system to "open" a file, since that would run one that is a program.
package desktop

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/anmitsu/go-shlex"

	"belay/backend/fault"
	"belay/backend/platform/login"
)

// Failures to start a tool.
const (
	ErrNoTool fault.Code = "no_desktop_tool"
	ErrNoFile fault.Code = "nothing_to_open"
)

// Tool is a kind of program.
type Tool string

// The tools.
const (
	Editor   Tool = "editor"
	Terminal Tool = "terminal"
	Folder   Tool = "folder"
)

// usual lists the commands to try, in order, on each system and on any.
var usual = map[Tool]map[string][]string{
	Editor: {
		"":        {"code", "cursor", "zed", "subl"},
		"darwin":  {"open -t"},
		"windows": {"notepad"},
		"linux":   {"gnome-text-editor", "gedit", "kate", "xed", "mousepad"},
	},
	Terminal: {
		"darwin":  {"open -a Terminal ."},
		"windows": {"wt -d .", "conhost"},
		"linux":   {"xdg-terminal-exec", "x-terminal-emulator", "ptyxis --new-window", "gnome-terminal", "konsole", "xterm"},
	},
	Folder: {"darwin": {"open -R"}, "windows": {"explorer"}, "linux": {"xdg-open"}},
}

// Open starts the command that the user chose, or else the first usual one that is
// installed. path is absolute, so it cannot be read as an option.
func Open(ctx context.Context, tool Tool, chosen, path string) error {
	cmd, err := opening(ctx, tool, chosen, path)
	if err != nil {
		return err
	}
	return start(cmd)
}

// opening returns the command that hands a path to a tool.
func opening(ctx context.Context, tool Tool, chosen, path string) (*exec.Cmd, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, ErrNoFile.With("path", path)
	}
	folder := path
	if !info.IsDir() {
		folder = filepath.Dir(path)
	}
	cmd, err := find(ctx, tool, chosen, folder)
	if err != nil {
		return nil, err
	}
	switch {
	case tool == Editor, tool == Folder && runtime.GOOS == "darwin": // there, a folder can be a program
		cmd.Args = append(cmd.Args, path)
	case tool == Folder:
		cmd.Args = append(cmd.Args, folder)
	}
	return cmd, nil
}

// find returns the command that starts a tool in a folder.
func find(ctx context.Context, tool Tool, chosen, folder string) (*exec.Cmd, error) {
	candidates := slices.Concat(usual[tool][""], usual[tool][runtime.GOOS])
	if chosen = strings.TrimSpace(chosen); chosen != "" {
		candidates = []string{chosen}
	}
	login.Wait(ctx)
	for _, candidate := range candidates {
		if cmd := command(candidate); cmd != nil {
			cmd.Dir = folder
			cmd.Env = append(login.Environ(), "PWD="+folder)
			return cmd, nil
		}
	}
	return nil, ErrNoTool.With("tried", candidates)
}

// command is nil if the program is not installed. Its path may have spaces, quoted or not.
func command(typed string) *exec.Cmd {
	if program, err := login.LookPath(strings.Trim(typed, `"`)); err == nil {
		return exec.Command(program)
	}
	words, _ := shlex.Split(typed, runtime.GOOS != "windows") // what it cannot read names no program
	if len(words) == 0 {
		return nil
	}
	program, err := login.LookPath(strings.Trim(words[0], `"`))
	if err != nil {
		return nil
	}
	return exec.Command(program, words[1:]...)
}

func start(cmd *exec.Cmd) error {
	quoteForBatch(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
