package write

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// Submodules are updated one at a time. Given several, git stops at one that it
// cannot clone, and leaves the others with no files, which no later update mends.
func submoduleUpdate(path git.Path, flags ...string) run.Command {
	return run.Command{
		Name:    "submodule update",
		Flags:   append([]string{"--init", "--recursive", "--progress"}, flags...),
		Paths:   []string{string(path)},
		Timeout: cloneTimeout,
	}
}

// CloneSubmodule does for one submodule of a new clone what --recurse-submodules would.
func (w *RemoteWriter) CloneSubmodule(ctx context.Context, path git.Path, c Connection) error {
	_, err := transfer(ctx, w.git, path.String(), c, submoduleUpdate(path))
	return err
}

// SubmoduleUpdate checks out the commit that is recorded for a submodule, whatever
// the config would have it run.
type SubmoduleUpdate struct{ Path git.Path }

func (u SubmoduleUpdate) command() run.Command { return submoduleUpdate(u.Path, "--checkout") }

func (u SubmoduleUpdate) String() string { return u.command().String() }

// UpdateSubmodule runs an update.
func (w *RemoteWriter) UpdateSubmodule(ctx context.Context, u SubmoduleUpdate, c Connection) error {
	_, err := transfer(ctx, w.git, u.Path.String(), c, u.command())
	return err
}
