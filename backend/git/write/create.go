package write

import (
	"context"
	"os"
	"time"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

const cloneTimeout = 24 * time.Hour

// Clone makes a repository in dir, which is absolute, and empty or absent. Its
// submodules are left to [Writer.CloneSubmodule]. If it fails or is cancelled before
// the checkout, git removes what it made.
func Clone(ctx context.Context, url, dir string, c Connection) error {
	w := Writer{git: run.Writer(os.TempDir())}
	_, err := w.transfer(ctx, run.WithoutCredentials(url), c, run.Command{
		// The setting is the one that --recurse-submodules leaves.
		Name: "clone", Flags: []string{"--progress", "--config=submodule.active=."}, Operands: []string{url, dir}, Timeout: cloneTimeout,
	})
	return err
}

// Submodules are updated one at a time. Given several, git stops at one that it
// cannot clone, and leaves the others with no files, which no later update mends.
func submoduleUpdate(path git.Path, flags ...string) run.Command {
	return run.Command{
		Name: "submodule update", Flags: append([]string{"--init", "--recursive", "--progress"}, flags...),
		Paths: []string{string(path)}, Timeout: cloneTimeout,
	}
}

// CloneSubmodule does for one submodule of a new clone what --recurse-submodules would.
func (w *Writer) CloneSubmodule(ctx context.Context, path git.Path, c Connection) error {
	_, err := w.transfer(ctx, path.String(), c, submoduleUpdate(path))
	return err
}

// SubmoduleUpdate checks out the commit that is recorded for a submodule, whatever
// the config would have it run.
type SubmoduleUpdate struct{ Path git.Path }

func (u SubmoduleUpdate) command() run.Command { return submoduleUpdate(u.Path, "--checkout") }

func (u SubmoduleUpdate) String() string { return u.command().String() }

// UpdateSubmodule runs an update.
func (w *Writer) UpdateSubmodule(ctx context.Context, u SubmoduleUpdate, c Connection) error {
	_, err := w.transfer(ctx, u.Path.String(), c, u.command())
	return err
}

// Init makes an empty repository in dir, which is absolute.
func Init(ctx context.Context, dir string) error {
	_, err := run.Writer(os.TempDir()).Run(ctx, run.Command{Name: "init", Operands: []string{dir}})
	return err
}
