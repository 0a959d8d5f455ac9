package git

import (
	"context"
	"os"
)

// MovedFiles finds the untracked files that are tracked ones under a new name, as after mv.
// It returns the old name of each.
func (r *DiffReader) MovedFiles(ctx context.Context, head Hash, untracked []Path) (Map[Path, Path], error) {
	draft, dir, err := newTempDraft(r.layout, r.git)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := draft.CopyIndex(); err != nil {
		return nil, err
	}
	if err := draft.addPlaceholders(ctx, untracked...); err != nil {
		return nil, err
	}
	drafted := DiffReader{git: draft.git, layout: r.layout}
	changes, err := drafted.DifferingFiles(ctx, head, "")
	isUntracked := NewPathSet(untracked)
	moves := Map[Path, Path]{}
	for _, change := range changes {
		if change.Kind == Renamed && isUntracked[change.Path] {
			moves[change.Path] = change.OriginalPath
		}
	}
	return moves, err
}

// addPlaceholders makes git look at files on disk that it does not track.
func (d *IndexDraft) addPlaceholders(ctx context.Context, paths ...Path) error {
	placeholders := Index{}
	for _, path := range paths {
		placeholders.Set(path, Object{Mode: "100644", ID: d.layout.format.EmptyBlob()})
	}
	return d.SetEntries(ctx, placeholders)
}
