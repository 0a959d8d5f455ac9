package write

import (
	"context"
	"os"
	"time"

	"belay/backend/git/internal/run"
)

const cloneTimeout = 24 * time.Hour

// Clone makes a repository in dir, which is absolute, and empty or absent. Its
// submodules are left to [RemoteWriter.CloneSubmodule]. If it fails or is cancelled before
// the checkout, git removes what it made.
func Clone(ctx context.Context, url, dir string, c Connection) error {
	_, err := transfer(ctx, run.Writer(os.TempDir()), run.WithoutCredentials(url), c, run.Command{
		// The setting is the one that --recurse-submodules leaves.
		Name:     "clone",
		Flags:    []string{"--progress", "--config=submodule.active=."},
		Operands: []string{url, dir},
		Timeout:  cloneTimeout,
	})
	return err
}

// Init makes an empty repository in dir, which is absolute.
func Init(ctx context.Context, dir string) error {
	_, err := run.Writer(os.TempDir()).Run(ctx, run.Command{Name: "init", Operands: []string{dir}})
	return err
}
