package login

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"
)

// programTimeout allows for one that has to unlock a keyring.
const programTimeout = 20 * time.Second

// Output runs one of the user's own programs in an environment, and returns what it prints.
func Output(ctx context.Context, environment []string, input, program string, args ...string) (string, error) {
	path, err := LookPath(program)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = os.TempDir() // so that no repository has a say
	cmd.Env = environment
	cmd.Stdin = strings.NewReader(input)
	cmd.WaitDelay = time.Second
	hideWindow(cmd)
	output, err := cmd.Output()
	return string(output), err
}
