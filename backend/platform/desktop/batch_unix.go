//go:build unix

package desktop

import "os/exec"

// quoteForBatch has nothing to do: here a script gets its arguments as any program does.
func quoteForBatch(*exec.Cmd) {}
