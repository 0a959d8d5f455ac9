package run

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"time"
)

// loginTimeout bounds a shell profile that hangs.
const loginTimeout = 5 * time.Second

var printedPath = regexp.MustCompile(`(?m)^BELAY_PATH\n(.+)$`)

// loginEnvironment gives hooks the PATH that they have in the user's terminal.
// A program started from a desktop launcher inherits a much shorter one.
var loginEnvironment = sync.OnceValue(func() []string {
	shell := os.Getenv("SHELL")
	term := os.Getenv("TERM")
	isFromTerminal := term != "" && term != "dumb" && term != "linux"
	if shell == "" || isFromTerminal {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginTimeout)
	defer cancel()
	// Version managers set themselves up only in an interactive shell, whose
	// profile may print anything first.
	cmd := exec.CommandContext(ctx, shell, "-i", "-l", "-c", "echo; echo BELAY_PATH; printenv PATH")
	cmd.WaitDelay = stopGrace
	isolate(cmd, false)
	out, _ := cmd.Output() // with no answer, the inherited PATH stays
	if match := printedPath.FindSubmatch(out); match != nil {
		return []string{"PATH=" + string(match[1]) + string(os.PathListSeparator) + os.Getenv("PATH")}
	}
	return nil
})
