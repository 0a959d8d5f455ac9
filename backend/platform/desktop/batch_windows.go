package desktop

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// quoteForBatch is for a program such as VS Code's code.cmd. Windows runs that through
// cmd.exe, which would read a file's name as part of a command.
//
// Each word reaches cmd.exe as a variable, in quotes. It expands those once, so it reads
// nothing in the word itself, not even a percent sign. A file's name cannot hold a quote.
func quoteForBatch(cmd *exec.Cmd) {
	if !slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(cmd.Path))) {
		return
	}
	var references []string
	for i, word := range cmd.Args {
		name := fmt.Sprintf("BELAY_WORD_%d", i)
		cmd.Env = append(cmd.Env, name+"="+strings.Trim(word, `"`))
		references = append(references, `"%`+name+`%"`)
	}

	system, err := windows.GetSystemDirectory()
	cmd.Err = err
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		// These turn off AutoRun and the expansion of !NAME!, and strip only the outer quotes.
		CmdLine:       `cmd.exe /d /v:off /s /c "` + strings.Join(references, " ") + `"`,
		CreationFlags: windows.CREATE_NO_WINDOW,
	}
}
