package desktop

import (
	"os"
	"os/exec"
)

// StartDetached starts a program that outlives this one, and holds neither its terminal, its
// output nor its folder.
func StartDetached(program string, arguments ...string) error {
	cmd := exec.Command(program, arguments...)
	cmd.Dir = os.TempDir()
	cmd.SysProcAttr = detached()
	return start(cmd)
}
