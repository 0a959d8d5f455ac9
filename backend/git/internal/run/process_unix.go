//go:build unix

package run

import (
	"os/exec"
	"syscall"
)

// isolate gives git a session of its own: nothing in it can wait on Belay's
// terminal, and one signal reaches git, its hooks and their children.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// SIGKILL would leave git's lock files behind.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
