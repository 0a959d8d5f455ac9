package conflict

import (
	"context"

	"belay/backend/git"
)

// Resolved returns the stages of each file that has been resolved at the present
// stop, here or in a terminal, and that can be put back in conflict. If the stop
// is one of set-aside work or a stash, applied has a key for each of its files.
func Resolved(ctx context.Context, repo *git.Repository, applied git.Index) (git.Index, error) {
	resolved, err := resolvedAtThisStop(ctx, repo, applied)
	if err != nil || len(resolved) == 0 {
		return resolved, err
	}
	index, err := repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	files := git.NewPathSet(index.Paths())
	folders := git.PathSet{}
	for path := range index {
		for folder := range path.Ancestors() {
			folders[folder] = true
		}
	}
	// Where a file has replaced a folder, or a folder a file, the stages no longer
	// describe all that was in conflict.
	for path := range resolved {
		clash, err := Clash(ctx, repo, path)
		if err != nil {
			return nil, err
		}
		isBelowFile := !files[path] && path.Within(files)
		if files[clash] || isBelowFile || folders[path] {
			delete(resolved, path)
		}
	}
	return resolved, nil
}

// resolvedAtThisStop sifts git's record, which outlasts the commit that ends a conflict.
func resolvedAtThisStop(ctx context.Context, repo *git.Repository, applied git.Index) (git.Index, error) {
	recorded, err := repo.ResolvedConflicts(ctx)
	if err != nil || len(recorded) == 0 {
		return recorded, err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	committed, err := repo.Tree(ctx, head.Commit)
	if err != nil {
		return nil, err
	}
	operation, err := repo.OperationInProgress(ctx)
	if err != nil {
		return nil, err
	}
	conflicts, err := repo.Conflicts(ctx)
	if err != nil {
		return nil, err
	}

	resolved := git.Index{}
	for path, stages := range recorded {
		var isPresent bool
		switch {
		case conflicts[path] != nil:
		case applied != nil:
			_, isPresent = applied[path]
		case operation != "" || len(conflicts) > 0:
			// HEAD lacks a file that the other side renamed.
			isPresent = committed[path].ID == "" || committed[path].ID == recorded.AtStage(path, OursStage).ID
		}
		if isPresent {
			resolved[path] = stages
		}
	}
	return resolved, nil
}
