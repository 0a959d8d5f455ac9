//go:build unix

package login

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// shellTimeout bounds a profile that hangs.
const shellTimeout = time.Minute

// marker parts the variables from whatever a profile prints before them.
const marker = "BELAY_ENVIRONMENT"

// shellVariables describe the shell that was asked, and not the user's set-up.
var shellVariables = []string{"_", "OLDPWD", "PWD", "SHLVL"}

// read asks the user's shell, unless Belay was started from one.
func read(ctx context.Context) []string {
	shell := os.Getenv("SHELL")
	isFromTerminal := !slices.Contains([]string{"", "dumb", "linux"}, os.Getenv("TERM"))
	if shell == "" || isFromTerminal {
		return nil
	}

	// Version managers set themselves up only in an interactive shell. But there, a profile
	// may hand over to tmux or to another shell, and never come to the question.
	list, err := askShell(ctx, shell, "-i", "-l")
	if err != nil {
		list, err = askShell(ctx, shell, "-l")
	}
	if err != nil {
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

// askShell returns the variables, each ended by a NUL.
func askShell(ctx context.Context, shell string, flags ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, shellTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, shell, append(flags, "-c", "echo "+marker+"; /usr/bin/env -0")...)
	// A terminal opens there. In a project's folder, a profile could load that project's variables.
	cmd.Dir, _ = os.UserHomeDir()
	// In a session of its own, it cannot take over a terminal, and all of it can be ended.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond // an agent that a profile starts may keep the pipe open
	out, err := cmd.Output()
	_, list, isAnswered := strings.Cut(string(out), marker+"\n")
	if !isAnswered {
		return "", cmp.Or(err, errors.New("it ended without an answer"))
	}
	return list, nil
}
