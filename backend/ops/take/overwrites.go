package take

import (
	"context"

	"belay/backend/git"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
)

func uncommittedAmong(ctx context.Context, s *state.State, paths []git.Path) ([]git.Path, error) {
	present, err := s.InTheWay(paths, nil)
	if err != nil {
		return nil, err
	}
	return s.Differing(ctx, present, s.Tree)
}

// undoneEdits lists the files whose uncommitted edits the result lacks. A change that was seen in a
// comparison with this very worktree takes those back.
func undoneEdits(ctx context.Context, s *state.State, application *setaside.Application) ([]git.Path, error) {
	uncommitted, err := uncommittedAmong(ctx, s, application.Paths())
	if err != nil || len(uncommitted) == 0 {
		return nil, err
	}
	edited, err := s.EditTree(ctx, s.TreeID, git.Selection{Files: uncommitted})
	if err != nil {
		return nil, err
	}
	again, err := s.Scratch.MergeTrees(ctx, s.TreeID, application.Work.Tree, edited)
	if err != nil {
		return nil, err
	}
	lacking, err := s.Scratch.DifferingFiles(ctx, application.Work.Tree, again.Tree)
	isUndone := git.NewPathSet(again.ConflictedPaths())
	for _, change := range lacking {
		isUndone[change.Path] = true
	}
	// A conflict keeps both sides.
	for _, path := range application.Work.ConflictedPaths() {
		delete(isUndone, path)
	}
	return pathlist.Where(uncommitted, func(path git.Path) bool { return isUndone[path] }), err
}
