//go:build unix

package login

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// shellTimeout bounds a profile that hangs.
const shellTimeout = 10 * time.Second

// marker parts the variables from whatever a profile prints before them.
const marker = "BELAY_ENVIRONMENT"

// shellVariables describe the shell that was asked, and not the user's set-up.
var shellVariables = []string{"_", "OLDPWD", "PWD", "SHLVL"}

// read asks the user's shell, unless Belay was started from one.
func read() []string {
	shell := os.Getenv("SHELL")
	isFromTerminal := !slices.Contains([]string{"", "dumb", "linux"}, os.Getenv("TERM"))
	if shell == "" || isFromTerminal {
		return nil
	}

	printed, err := askShell(shell)
	_, list, isAnswered := strings.Cut(printed, marker+"\n")
	if !isAnswered {
		slog.Warn("the login shell did not give its environment", "shell", shell, "error", err)
		return nil
	}
	records := strings.Split(list, "\x00")
	records = records[:len(records)-1] // after the last comes what the shell prints as it ends

	var variables []string
	for _, record := range records {
		name, value, _ := strings.Cut(record, "=")
		switch {
		case name == "PATH":
			variables = append(variables, pathVariable(value, os.Getenv("PATH")))
		case !slices.Contains(shellVariables, name):
			variables = append(variables, record)
		}
	}
	return variables
}

func askShell(shell string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), shellTimeout)
	defer cancel()
	// Version managers set themselves up only in an interactive shell.
	cmd := exec.CommandContext(ctx, shell, "-i", "-l", "-c", "echo "+marker+"; /usr/bin/env -0")
	// A terminal opens there. In a project's folder, a profile could load that project's variables.
	cmd.Dir, _ = os.UserHomeDir()
	// In a session of its own, it cannot take over a terminal, and all of it can be ended.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond // an agent that a profile starts may keep the pipe open
	out, err := cmd.Output()
	return string(out), err
}
