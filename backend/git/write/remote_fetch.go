package write

import (
	"context"
	"os"

	"belay/backend/git/internal/run"
)

// Fetch updates a remote's branches here, and can move no local branch or tag.
type Fetch struct {
	Remote   string
	Refspecs []string
	// Asked is set for the user's own fetch. It also brings new tags, forgets
	// deleted branches, and runs hooks.
	Asked bool
}

// Fetch runs a fetch.
func (w *RemoteWriter) Fetch(ctx context.Context, f Fetch, c Connection) error {
	if len(f.Refspecs) == 0 {
		return nil
	}
	command := run.Command{
		Name:     "fetch",
		Operands: append([]string{f.Remote}, f.Refspecs...),
		Flags:    []string{"--progress", "--no-prune-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap="},
	}
	if f.Asked {
		command.Flags = append(command.Flags, "--prune")
	} else {
		command.Config = []string{"core.hooksPath=" + os.DevNull}
		command.Flags = append(command.Flags, "--no-tags", "--no-prune", "--no-auto-maintenance")
	}
	_, err := transfer(ctx, w.git, f.Remote, c, command)
	return err
}
