package recovery

import (
	"context"
	"slices"

	"belay/backend/git"
)

// takenSince is the paths that a commit or a stash made in a baseline's worktree has
// changed since. Such a file may have been edited again first, so its content says
// nothing. What was fetched, or made in another worktree, holds other work.
func (p present) takenSince(ctx context.Context, before Point) (git.PathSet, error) {
	was, err := p.readShared(ctx, before.Snapshot)
	if err != nil {
		return nil, err
	}
	takers, err := p.committedSince(ctx, before, was)
	if err != nil {
		return nil, err
	}
	for _, stash := range lacking(p.stashes, was.Stashes) {
		isOfAnother := func(w git.Worktree) bool { return w.ID() != before.Worktree && stash.WasMadeOn(w.Branch) }
		if !slices.ContainsFunc(p.worktrees, isOfAnother) {
			takers = append(takers, partsOf(stash)...)
		}
	}
	paths, err := p.Repository().PathsTouched(ctx, takers)
	return git.NewPathSet(paths), err
}

// partsOf names the commits that hold a stash's files, its index, and its untracked files.
func partsOf(stash git.Stash) []git.Revision {
	id := git.Revision(stash.ID)
	return []git.Revision{id, id + "^2", id + "^3"}
}

// committedSince lists the commits made in a baseline's worktree that git still offers,
// as they are or rebased. Only the reflog tells them from others': dates and authors do not.
func (p present) committedSince(ctx context.Context, before Point, was sharedState) (offered []git.Revision, _ error) {
	ref := git.HeadRef
	if before.Worktree != p.repo.WorktreeID() { // it has vanished, and its HEAD's reflog with it
		if ref = before.Snapshot.Head.Branch; ref == "" {
			return nil, nil
		}
	}
	moves, err := p.Repository().MovesSince(ctx, ref, before.Time)
	if err != nil {
		return nil, err
	}
	var made []git.Hash
	wasRebased, rebaseFollows := map[git.Hash]bool{}, false
	for _, move := range moves {
		if move.IsCommit() {
			made, wasRebased[move.To] = append(made, move.To), rebaseFollows
		} else {
			rebaseFollows = move.StartsRebase()
		}
	}

	isNew, err := p.unreached(ctx, made, was.tips(before.Snapshot.Head))
	if err != nil {
		return nil, err
	}
	isDropped, err := p.unreached(ctx, made, p.shownTips())
	for _, id := range made {
		if isNew[id] && (!isDropped[id] || wasRebased[id]) {
			offered = append(offered, git.Revision(id))
		}
	}
	return offered, err
}

// unreached says which of some commits no tip reaches.
func (s *Store) unreached(ctx context.Context, commits, tips []git.Hash) (map[git.Hash]bool, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	nodes, err := s.Repository().Walk(ctx, git.WalkRequest{Range: git.Range{Include: commits, Exclude: tips}, Limit: -1})
	found := make(map[git.Hash]bool, len(nodes))
	for _, node := range nodes {
		found[node.ID] = true
	}
	return found, err
}

// tips lists what head and each branch and tag pointed at.
func (state sharedState) tips(head git.Head) []git.Hash {
	tips := []git.Hash{head.Commit}
	for name, id := range state.Refs {
		if name.Kind() != "" {
			tips = append(tips, id)
		}
	}
	return tips
}
