package write

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// ObjectWriter adds objects to the repository.
type ObjectWriter struct {
	layout  git.Layout
	objects *git.ObjectReader
}

// Import names objects that the repository may have lost.
type Import struct {
	// From are folders of objects that have them.
	From []string
	// Roots, and all that they reach, are needed.
	Roots []git.Hash
	// IndexFile, if set, is an index whose objects are needed too.
	IndexFile string
}

// ImportObjects copies back what garbage collection has removed. It writes
// nothing if the repository still has it all.
func (w *ObjectWriter) ImportObjects(ctx context.Context, req Import) error {
	if len(req.Roots) == 0 && req.IndexFile == "" {
		return nil
	}
	runner := run.Reader(w.layout.Root()).Confined()
	for _, folder := range req.From {
		runner = runner.WithAlternates(folder)
	}
	flags := []string{"--objects", "--no-object-names", "--missing=allow-promisor", "--single-worktree"}
	if req.IndexFile != "" {
		runner = runner.WithIndex(req.IndexFile)
		flags = append(flags, "--indexed-objects")
	}
	needed, err := runner.Run(ctx, run.Command{
		Name:  "rev-list",
		Flags: append(flags, "--stdin", "--not", "--all"),
		Stdin: run.Records(req.Roots, '\n'),
	})
	if err != nil {
		return err
	}
	return w.copyMissing(ctx, runner, needed.Records("\n"))
}

// CopyObjects copies those of some objects that the repository lacks, from a folder of objects.
func (w *ObjectWriter) CopyObjects(ctx context.Context, from string, ids []git.Hash) error {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return w.copyMissing(ctx, run.Reader(w.layout.Root()).Confined().WithAlternates(from), names)
}

func (w *ObjectWriter) copyMissing(ctx context.Context, source run.Runner, ids []string) error {
	present, err := w.objects.ExistingObjects(ctx, ids)
	if err != nil {
		return err
	}
	isPresent := make(map[git.Hash]bool, len(present))
	for _, id := range present {
		isPresent[id] = true
	}
	delete(isPresent, w.layout.ObjectFormat().EmptyTree()) // git makes it up when asked, but fsck wants its file
	missing := slices.DeleteFunc(ids, func(id string) bool { return isPresent[git.Hash(id)] })
	if len(missing) == 0 {
		return nil
	}
	_, err = source.Run(ctx, run.Command{
		Name:     "pack-objects",
		Flags:    []string{"--quiet", "--delta-base-offset"},
		Stdin:    run.Records(missing, '\n'),
		Operands: []string{filepath.Join(w.packDir(), "pack")},
		Timeout:  cloneTimeout,
	})
	return err
}

func (w *ObjectWriter) packDir() string {
	return filepath.Join(w.layout.CommonDir(), "objects", "pack")
}

// MarkAsPromised tells a partial clone that its remote has whatever its packs mention and lack.
func (w *ObjectWriter) MarkAsPromised() error {
	files, err := os.ReadDir(w.packDir())
	for _, file := range files {
		if pack, isPack := strings.CutSuffix(file.Name(), ".pack"); isPack {
			err = errors.Join(err, os.WriteFile(filepath.Join(w.packDir(), pack+".promisor"), nil, 0o644))
		}
	}
	return err
}
