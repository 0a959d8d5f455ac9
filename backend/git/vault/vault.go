// Package vault is a private bare repository that holds objects where the
// user's own git never looks, so no command of theirs can show, push or prune
// them.
package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// Vault is a store of git objects. Reads need no lock; the caller serialises
// writes.
type Vault struct {
	dir    string
	format git.ObjectFormat
	git    run.Runner
}

// At returns the vault in dir, which need not exist yet.
func At(dir string, format git.ObjectFormat) *Vault {
	// Every Git for Windows takes /dev/null for no file, and some fail on NUL.
	runner := run.Reader(filepath.Dir(dir)).WithTimeout(time.Hour).
		WithEnv("GIT_DIR="+dir, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1")
	return &Vault{dir: dir, format: format, git: runner}
}

// Dir is the vault's folder. What is kept in it is lost together with the objects.
func (v *Vault) Dir() string { return v.dir }

// ObjectDir is the folder for a repository to borrow objects from.
func (v *Vault) ObjectDir() string { return filepath.Join(v.dir, "objects") }

// Create makes the vault, or what is missing of it.
func (v *Vault) Create(ctx context.Context) error {
	isMissing := func(name string) bool {
		_, err := os.Stat(filepath.Join(v.dir, name))
		return errors.Is(err, fs.ErrNotExist)
	}
	if !slices.ContainsFunc([]string{"HEAD", "config", "objects", "refs"}, isMissing) {
		return nil
	}
	if !isMissing(".") {
		return v.init(ctx, v.dir)
	}

	// It appears whole or not at all.
	unfinished := v.dir + ".new"
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	if err := v.init(ctx, unfinished); err != nil {
		return err
	}
	return alter.Rename(unfinished, v.dir)
}

func (v *Vault) init(ctx context.Context, dir string) error {
	_, err := v.git.Run(ctx, run.Command{
		Name:  "init",
		Flags: []string{"--quiet", "--bare", "--template=", "--object-format=" + string(v.format)},
		Env:   []string{"GIT_DIR=" + dir},
	})
	return err
}
