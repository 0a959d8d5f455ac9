package gittest

import (
	"os"
	"os/exec"
	"testing"
)

const rerunVariable = "BELAY_TEST_RERUN"

// Rerun runs the calling test again in a new process, which script starts as
// "$@" with a fresh folder for its home. It returns that folder, or "" in the
// new process.
func Rerun(t *testing.T, script string) (home string) {
	t.Helper()
	if os.Getenv(rerunVariable) != "" {
		return ""
	}
	home = t.TempDir()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{rerunVariable + "=1", "HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	for _, name := range []string{"PATH", "BELAY_TEST_FULL", "BELAY_TEST_REF_FORMAT"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return home
}
