package run

import (
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// isolate keeps git from flashing a console, and makes cancelling end its whole
// process tree.
func isolate(cmd *exec.Cmd, _ bool) {
	hidden := &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
	cmd.SysProcAttr = hidden
	cmd.Cancel = func() error {
		kill := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
		kill.SysProcAttr = hidden
		return kill.Run()
	}
}
