package conflict

import (
	"context"
	"errors"

	"belay/backend/git"
)

// Resolved returns the stages of each file that has been resolved at the present
// stop, here or in a terminal, and that can be put back in conflict. If the stop
// is one of set-aside work or a stash, landed has a key for each of its files.
func Resolved(ctx context.Context, repo *git.Repository, landed git.Index) (git.Index, error) {
	resolved, err := resolvedAtThisStop(ctx, repo, landed)
	if err != nil || len(resolved) == 0 {
		return resolved, err
	}
	index, err := repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	files, folders := git.NewPathSet(index.Paths()), git.PathSet{}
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
func resolvedAtThisStop(ctx context.Context, repo *git.Repository, landed git.Index) (git.Index, error) {
	recorded, err := repo.ResolvedConflicts(ctx)
	if err != nil || len(recorded) == 0 {
		return recorded, err
	}
	head, headErr := repo.Head(ctx)
	committed, treeErr := repo.Tree(ctx, head.Commit)
	operation, operationErr := repo.OperationInProgress(ctx)
	conflicts, err := repo.Conflicts(ctx)
	if err := errors.Join(headErr, treeErr, operationErr, err); err != nil {
		return nil, err
	}

	resolved := git.Index{}
	for path, stages := range recorded {
		var isPresent bool
		switch {
		case conflicts[path] != nil:
		case landed != nil:
			_, isPresent = landed[path]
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
