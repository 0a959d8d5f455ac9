package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/ops/pathlist"
	"belay/backend/recovery"
)

// Committing tells what some operations that have run were previewed to commit. It is
// nil if none of them commits chosen files.
func Committing(operations []*Prepared) *recovery.Committing {
	var scratch *git.Scratch
	var committed, written []git.Path
	var trees []string
	for _, p := range operations {
		if !p.IsCommit {
			written = append(written, p.Scope.Paths...)
			continue
		}
		scratch = p.state.Scratch
		committed = append(committed, p.Scope.Paths...)
		trees = append(trees, string(p.Preview.ResultTree))
	}
	if scratch == nil {
		return nil
	}
	return &recovery.Committing{
		Paths: pathlist.Without(committed, written),
		Recorded: func(ctx context.Context, paths []git.Path) (map[git.Version]bool, error) {
			return scratch.VersionsOf(ctx, paths, trees...)
		},
	}
}
