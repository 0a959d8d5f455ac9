package run

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/windows"
)

// systemConfig is what every command needs on this system. Without it git stops at paths of
// 260 characters, and the recovery store lies deeper than the repository's own files.
var systemConfig = []string{"core.longpaths=true"}

// isolate gives git a console of its own, which has no window. Its hooks and their children
// share that console, so one Ctrl+C reaches them all.
func isolate(cmd *exec.Cmd, _ bool) {
	letChildrenBeInterrupted()
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
	// The pipes stay open until Cancel returns, so a hook can print as it tidies up.
	cmd.Cancel = func() error {
		// While a handle is held, the id cannot pass to another process.
		err := cmd.Process.WithHandle(func(uintptr) {
			if interrupt(cmd.Process.Pid) != nil {
				_ = cmd.Process.Kill() // it has no console yet, or has just ended
			}
		})
		if err != nil {
			return os.ErrProcessDone
		}
		return nil
	}
}

// letChildrenBeInterrupted is for a Belay that was started with Ctrl+C ignored, as every
// process in a new process group is. Children inherit that.
var letChildrenBeInterrupted = sync.OnceFunc(func() { ignoreCtrlC(false) })

// interrupt returns once every process on git's console has ended.
//
// Only a process that is on a console can press Ctrl+C there, and none can be on two. So this
// program starts itself again for the job.
func interrupt(git int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	helper := exec.Command(self)
	helper.Env = append(os.Environ(), interruptVariable+"="+strconv.Itoa(git))
	helper.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	return helper.Run()
}

// interruptVariable has git's process id in a process that [interrupt] has started.
const interruptVariable = "BELAY_INTERRUPT"

// This is not left to main, which in a program that uses gittool is not Belay's.
func init() {
	git, err := strconv.ParseUint(os.Getenv(interruptVariable), 10, 32)
	if err != nil {
		return
	}
	if stopConsoleOf(uint32(git)) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}
