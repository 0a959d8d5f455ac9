package write

import (
	"context"
	"os"
	"time"

	"belay/backend/git/internal/run"
)

// UpdateSubmodules only checks out, whatever the config would have it run.
var UpdateSubmodules = Command{run.Command{Name: "submodule update", Flags: []string{"--init", "--recursive", "--checkout", "--progress"}}}

// Transfer runs a command that reaches a server, which remote names in an error.
func (w *Writer) Transfer(ctx context.Context, remote string, c Connection, command Command) error {
	_, err := w.transfer(ctx, remote, c, command.command)
	return err
}

// Clone makes a repository in dir, which is absolute, and empty or absent. If it
// fails or is cancelled, git removes what it made.
func Clone(ctx context.Context, url, dir string, c Connection) error {
	w := Writer{git: run.Writer(os.TempDir())}
	command := run.Command{Name: "clone", Flags: []string{"--progress", "--recurse-submodules"}, Operands: []string{url, dir}, Timeout: 24 * time.Hour}
	return w.Transfer(ctx, run.WithoutCredentials(url), c, Command{command})
}

// Init makes an empty repository in dir, which is absolute.
func Init(ctx context.Context, dir string) error {
	_, err := run.Writer(os.TempDir()).Run(ctx, run.Command{Name: "init", Operands: []string{dir}})
	return err
}
