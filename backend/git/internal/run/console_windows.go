package run

import (
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32              = windows.NewLazySystemDLL("kernel32.dll")
	attachConsole         = kernel32.NewProc("AttachConsole")
	getConsoleProcessList = kernel32.NewProc("GetConsoleProcessList")
	setConsoleCtrlHandler = kernel32.NewProc("SetConsoleCtrlHandler")
)

// stopConsoleOf joins the console of a process, and ends all else that is on it. The caller
// must have no console of its own.
//
// It begins with Ctrl+C, the only event on which git removes its lock files, and on which a
// hook runner puts back the unstaged work that it has hidden.
func stopConsoleOf(process uint32) error {
	if isAttached, _, err := attachConsole.Call(uintptr(process)); isAttached == 0 {
		return err
	}
	ignoreCtrlC(true)
	const wholeConsole = 0
	if err := windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, wholeConsole); err != nil {
		return err
	}
	if othersEndWithin(interruptGrace) {
		return nil
	}
	for _, other := range othersOnConsole() {
		terminate(other)
	}
	othersEndWithin(stopGrace)
	return nil
}

func ignoreCtrlC(isIgnored bool) {
	var flag uintptr
	if isIgnored {
		flag = 1
	}
	_, _, _ = setConsoleCtrlHandler.Call(0, flag) // with no handler, it cannot fail
}

func othersEndWithin(limit time.Duration) bool {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if len(othersOnConsole()) == 0 {
			return true
		}
	}
	return false
}

func othersOnConsole() []uint32 {
	ids := make([]uint32, 1)
	for {
		count, _, _ := getConsoleProcessList.Call(uintptr(unsafe.Pointer(&ids[0])), uintptr(len(ids)))
		if int(count) <= len(ids) {
			return slices.DeleteFunc(ids[:count], func(id uint32) bool { return id == windows.GetCurrentProcessId() })
		}
		ids = make([]uint32, count)
	}
}

// terminate passes over a process that has just ended.
func terminate(id uint32) {
	process, err := windows.OpenProcess(windows.PROCESS_TERMINATE, false, id)
	if err != nil {
		return
	}
	defer windows.Close(process)
	_ = windows.TerminateProcess(process, 1)
}
