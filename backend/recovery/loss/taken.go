package loss

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
)

// pathsTakenSince is the paths that a commit or a stash made in a baseline's worktree has
// changed since. Such a file may have been edited again first, so its content says
// nothing. What was fetched, or made in another worktree, holds other work.
func (r refState) pathsTakenSince(ctx context.Context, before Baseline) (git.PathSet, error) {
	was, err := snapshot.ReadShared(ctx, r.st, before.Snapshot)
	if err != nil {
		return nil, err
	}
	commits, err := r.committedSince(ctx, before, was)
	if err != nil {
		return nil, err
	}
	for _, stash := range snapshot.StashesNotIn(r.stashes, was.Stashes) {
		isOfAnother := slices.ContainsFunc(r.worktrees, func(worktree git.Worktree) bool {
			return worktree.ID() != before.Worktree && stash.WasMadeOn(worktree.Branch)
		})
		if !isOfAnother {
			commits = append(commits, commitsOf(stash)...)
		}
	}
	return r.pathsChangedBy(ctx, commits)
}

func (r refState) pathsChangedBy(ctx context.Context, commits []git.Revision) (git.PathSet, error) {
	paths, err := r.repo.PathsTouched(ctx, commits)
	return git.NewPathSet(paths), err
}

// committedSince lists the commits made in a baseline's worktree that git still offers,
// as they are or rebased. Only the reflog tells them from others': dates and authors do not.
func (r refState) committedSince(ctx context.Context, before Baseline, was snapshot.Shared) ([]git.Revision, error) {
	ref := git.HeadRef
	if before.Worktree != r.repo.WorktreeID() {
		ref = before.Snapshot.Head.Branch // the worktree has vanished, and its HEAD's reflog with it
	}
	if ref == "" {
		return nil, nil
	}
	moves, err := r.repo.MovesSince(ctx, ref, before.Time)
	if err != nil {
		return nil, err
	}

	// The newest move comes first, so a rebase is met before the commits that it rewrote.
	var made []git.Hash
	wasRebased := map[git.Hash]bool{}
	rebaseFollows := false
	for _, move := range moves {
		if move.IsCommit() {
			made = append(made, move.To)
			wasRebased[move.To] = rebaseFollows
		} else {
			rebaseFollows = move.StartsRebase()
		}
	}

	isNew, err := r.unreachable(ctx, made, tipsOf(was, before.Snapshot.Head))
	if err != nil {
		return nil, err
	}
	isDropped, err := r.unreachable(ctx, made, r.tips())
	if err != nil {
		return nil, err
	}
	var offered []git.Revision
	for _, id := range made {
		if isNew[id] && (!isDropped[id] || wasRebased[id]) {
			offered = append(offered, git.Revision(id))
		}
	}
	return offered, nil
}

// unreachable says which of some commits no tip reaches.
func (r refState) unreachable(ctx context.Context, commits, tips []git.Hash) (map[git.Hash]bool, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	nodes, err := r.repo.Walk(ctx, git.WalkRequest{Range: git.Range{Include: commits, Exclude: tips}, Limit: -1})
	if err != nil {
		return nil, err
	}
	found := make(map[git.Hash]bool, len(nodes))
	for _, node := range nodes {
		found[node.ID] = true
	}
	return found, nil
}

// tipsOf lists what HEAD and each branch and tag pointed at.
func tipsOf(shared snapshot.Shared, head git.Head) []git.Hash {
	tips := []git.Hash{head.Commit}
	for name, id := range shared.Refs {
		if !snapshot.IsPseudoRef(name) {
			tips = append(tips, id)
		}
	}
	return tips
}
