package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/platform/spelling"
	"belay/backend/workspace"
)

// folder is the value of -C.
type folder string

func (f *folder) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(string(*f), path)
}

// inWorkspace makes a subcommand that runs in the folder's worktree, until it is
// interrupted.
func (f *folder) inWorkspace(run func(context.Context, *workspace.Workspace, []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		ctx, stop := untilInterrupted()
		defer stop()
		space, err := workspace.OpenUnattended(ctx, f.resolve("."))
		if err != nil {
			return failure(err)
		}
		defer space.Close()
		return failure(run(ctx, space, args))
	}
}

// withHome makes a subcommand that needs no repository.
func withHome(run func(context.Context, settings.Home, []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		ctx, stop := untilInterrupted()
		defer stop()
		home, err := settings.FindHome()
		if err != nil {
			return failure(err)
		}
		return failure(run(ctx, home, args))
	}
}

// inWorktree takes paths from the current folder, as git does.
func (f *folder) inWorktree(space *workspace.Workspace, args []string) ([]git.Path, error) {
	here, err := filepath.Abs(f.resolve("."))
	if err != nil {
		return nil, err
	}
	here, err = filepath.EvalSymlinks(here)
	if err != nil {
		return nil, err
	}
	here = spelling.Absolute(here) // a shell keeps the case that was typed after cd
	var paths []git.Path
	for _, typed := range args {
		path := typed
		if !filepath.IsAbs(path) {
			path = filepath.Join(here, path)
		}
		inner, isInside := below(space.Repo.Root(), filepath.Clean(path))
		if !isInside || typed == "" {
			return nil, ErrOutside.With("path", typed)
		}
		paths = append(paths, git.Path(filepath.ToSlash(inner)))
	}
	return paths, nil
}

// below returns a path as seen from root. It compares folders and not their names, since a
// link, a junction or a mapped drive gives root another name than git's.
func below(root, path string) (inner string, isInside bool) {
	wanted, _ := os.Stat(root) // nil is the same as no other
	for above := path; ; above = filepath.Dir(above) {
		// A link inside the worktree may lead back to its root, so the outermost match counts.
		if found, _ := os.Stat(above); os.SameFile(wanted, found) {
			inner, _ = filepath.Rel(above, path) // it is one of path's own folders
			isInside = true
		}
		if above == filepath.Dir(above) {
			return inner, isInside
		}
	}
}
