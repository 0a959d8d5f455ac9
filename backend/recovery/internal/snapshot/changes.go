package snapshot

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Changes is how the files of two snapshots differ, the ignored ones too.
type Changes struct {
	// Paths are in order, and have no folder among them.
	Paths []git.Path
	// Was and Is have at least those paths.
	Was, Is manifest.Manifest
}

// ReadChanges reads little more than the pages that differ.
func ReadChanges(ctx context.Context, st *storage.Storage, before, now Snapshot) (Changes, error) {
	onlyBefore := manifest.PagesNotIn(before.Files, now.Files)
	onlyNow := manifest.PagesNotIn(now.Files, before.Files)
	if len(onlyBefore)+len(onlyNow) == 0 && slices.Equal(before.Ignored, now.Ignored) {
		return Changes{}, nil
	}
	// An ignored file is also among the others while it is at risk, so all of those are read.
	was, is, err := manifest.ReadTwo(ctx, st, slices.Concat(before.Ignored, onlyBefore), slices.Concat(now.Ignored, onlyNow))
	return Changes{Paths: was.ChangedFiles(is), Was: was, Is: is}, err
}
