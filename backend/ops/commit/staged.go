package commit

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops/state"
)

// keepStaged carries the staged changes of a file over a commit of only some of its
// lines, so that they are still staged afterwards.
func keepStaged(ctx context.Context, s *state.State, commit *write.Commit, change git.Change) error {
	if !change.Staged {
		return nil
	}
	path := change.Path
	base := s.Tree[cmp.Or(change.OriginalPath, path)]
	committed := commit.Selection.Entries.Staged(path)
	staged := s.Index.Staged(path)

	// If all of the file is staged, the committed lines are among the staged ones.
	if change.Unstaged {
		merged, isClean, err := mergeStaged(ctx, s.Scratch, committed, base, staged)
		if err != nil {
			return err
		}
		if !isClean {
			commit.Displaced = append(commit.Displaced, path)
		}
		staged.ID = merged
		commit.NewBlobs = append(commit.NewBlobs, merged)
	}
	if staged != committed {
		commit.StillStaged.Set(path, staged)
	}
	return nil
}

// mergeStaged returns a blob that has the changes of both versions. Where they
// conflict it has the committed lines, since the index would otherwise undo them.
func mergeStaged(ctx context.Context, scratch *git.Scratch, committed, base, staged git.Object) (id git.Hash, isClean bool, err error) {
	var texts [3][]byte
	for i, version := range []git.Object{committed, base, staged} {
		if !version.IsFile() {
			continue
		}
		if texts[i], err = scratch.ReadBlob(ctx, version.ID, 0); err != nil {
			return "", false, err
		}
	}
	merged, isClean, err := scratch.MergeText(ctx, texts[0], texts[1], texts[2])
	if err == nil && !isClean {
		merged, err = scratch.MergeTextFavoringOurs(ctx, texts[0], texts[1], texts[2])
	}
	if err != nil {
		return "", false, err
	}
	id, err = scratch.Blob(merged)
	return id, isClean, err
}
