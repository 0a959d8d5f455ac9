//go:build unix

package run

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// systemConfig is what every command needs on this system.
var systemConfig []string

// isolate gives git a session of its own: nothing in it can wait on Belay's
// terminal, and one signal reaches git, its hooks and their children.
func isolate(cmd *exec.Cmd, runsHooks bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if !runsHooks {
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
		return
	}
	letChildrenBeInterrupted()
	// The pipes stay open until Cancel returns, so a hook can print as it tidies up.
	cmd.Cancel = func() error { return group(cmd.Process.Pid).stop() }
}

// letChildrenBeInterrupted is for a Belay that was started with SIGINT ignored, as
// by `belay &` in a script. Children inherit an ignored signal, but not a caught one.
var letChildrenBeInterrupted = sync.OnceFunc(func() {
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
})

// group is the process group of one git command.
type group int

// stop begins as Ctrl+C does. A hook runner that has hidden unstaged work puts it
// back on SIGINT alone, and is still doing so after git itself has exited.
// SIGKILL comes last, because it leaves git's lock files behind.
func (g group) stop() error {
	if err := g.signal(syscall.SIGINT); err != nil {
		return os.ErrProcessDone
	}
	if g.endsWithin(interruptGrace) {
		return nil
	}
	_ = g.signal(syscall.SIGTERM) // it fails only if the group has just ended
	if g.endsWithin(stopGrace) {
		return nil
	}
	_ = g.signal(syscall.SIGKILL)
	g.endsWithin(stopGrace)
	return nil
}

func (g group) signal(sent syscall.Signal) error { return syscall.Kill(-int(g), sent) }

// endsWithin polls, since only a process's parent can wait for it.
func (g group) endsWithin(limit time.Duration) bool {
	deadline := time.Now().Add(limit)
	for time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
		if g.signal(0) != nil || g.hasOnlyZombies() {
			return true
		}
	}
	return false
}

// hasOnlyZombies is for Linux containers, where often nothing reaps an orphan.
func (g group) hasOnlyZombies() bool {
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	hasZombie := false
	for _, file := range files {
		content, _ := os.ReadFile(file) // a process that has gone has no fields
		// After the name in brackets come the state, the parent and the group.
		stat := string(content)
		fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
		if len(fields) < 3 || fields[2] != strconv.Itoa(int(g)) {
			continue
		}
		if fields[0] != "Z" {
			return false
		}
		hasZombie = true
	}
	return hasZombie
}
