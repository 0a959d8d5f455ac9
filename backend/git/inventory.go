package git

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/git/internal/run"
)

// Inventory is all that git says of a worktree's paths.
type Inventory struct {
	Status Porcelain
	// Files are those of [Repository.Files], in order.
	Files []Path
}

// Inventory walks the worktree once, where asking for each of its parts would do so
// three times.
func (r *Repository) Inventory(ctx context.Context) (all Inventory, err error) {
	withIgnored := statusCommand
	withIgnored.Flags = append([]string{"--ignored=matching"}, withIgnored.Flags...)
	var reads errgroup.Group
	reads.Go(func() (err error) { all.Status, err = readPorcelain(ctx, r.git, withIgnored); return err })
	reads.Go(func() (err error) { all.Files, err = r.listPaths(ctx, run.Command{Name: "ls-files"}); return err })
	if err := reads.Wait(); err != nil {
		return Inventory{}, err
	}
	for _, entry := range all.Status.Entries {
		if entry.IsUntracked() {
			all.Files = append(all.Files, Path(strings.TrimSuffix(string(entry.Path), "/")))
		}
	}
	slices.Sort(all.Files)
	all.Files = slices.Compact(all.Files) // a conflicted path is listed once for each side
	return all, nil
}
