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

// Formats say how a repository stores its objects and its refs.
type Formats struct {
	Objects     git.ObjectFormat
	HasReftable bool
}

// InitEmpty is [Init] with nothing from the user's template or defaults.
func InitEmpty(ctx context.Context, dir string, formats Formats) error {
	refs := "files"
	if formats.HasReftable {
		refs = "reftable"
	}
	_, err := run.Writer(os.TempDir()).Run(ctx, run.Command{
		Name:     "init",
		Flags:    []string{"--quiet", "--template=", "--object-format=" + string(formats.Objects)},
		Env:      []string{"GIT_DEFAULT_REF_FORMAT=" + refs}, // a git that lacks the flag ignores this
		Operands: []string{dir},
	})
	return err
}
