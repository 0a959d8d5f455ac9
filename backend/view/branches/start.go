package branches

import (
	"context"
	"slices"

	"belay/backend/git"
)

// Start is where a branch's own work begins.
type Start struct {
	// Commit is empty if it shares none with the main branch.
	Commit git.Hash
	// Against is the ref that it parts from there, if any.
	Against git.RefName
}

// StartOf is the merge base with the main branch or its upstream, whichever is nearer. The main
// branch's own work is what it has not pushed.
func StartOf(ctx context.Context, repo *git.Repository, trunk git.Trunk, head git.Head) (Start, error) {
	others := slices.DeleteFunc([]git.Ref{trunk.Local, trunk.Upstream}, func(ref git.Ref) bool {
		return ref.Name == "" || ref.Name == head.Branch
	})
	if len(others) == 0 || head.Commit == "" {
		return Start{Commit: head.Commit}, nil
	}
	first, err := repo.MergeBase(ctx, head.Commit, others[0].Commit)
	last := others[len(others)-1]
	if err != nil || last.Commit == others[0].Commit {
		return Start{Commit: first, Against: others[0].Name}, err
	}
	nearest, err := repo.MergeBaseWithAny(ctx, head.Commit, trunk.Tips())
	if nearest == first {
		return Start{Commit: first, Against: others[0].Name}, err
	}
	return Start{Commit: nearest, Against: last.Name}, err
}
