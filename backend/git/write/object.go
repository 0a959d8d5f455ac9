package write

import (
	"context"
	"path/filepath"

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
	present, err := w.objects.ExistingObjects(ctx, needed.Records("\n"))
	if err != nil {
		return err
	}
	isPresent := make(map[git.Hash]bool, len(present))
	for _, id := range present {
		isPresent[id] = true
	}
	var missing []string
	for _, id := range needed.Records("\n") {
		if !isPresent[git.Hash(id)] {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	_, err = runner.Run(ctx, run.Command{
		Name:     "pack-objects",
		Flags:    []string{"--quiet"},
		Stdin:    run.Records(missing, '\n'),
		Operands: []string{filepath.Join(w.layout.CommonDir(), "objects", "pack", "pack")},
	})
	return err
}
