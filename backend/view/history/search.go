package history

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/view/graph"
)

// Search lists the newest matches, as rows with no graph.
func (h *History) Search(ctx context.Context, search git.Search, limit int) ([]Row, error) {
	tips, decorations, err := h.refs(ctx)
	if err != nil {
		return nil, err
	}
	commits, err := h.repo.Search(ctx, tips, search, limit)
	return decorations.looseRows(commits), err
}

// Refresh describes the commits that a search found as they are now, and leaves out
// those that are no longer in the history. Unlike a search, it is quick.
func (h *History) Refresh(ctx context.Context, search git.Search, found []git.Hash) ([]Row, error) {
	tips, decorations, err := h.refs(ctx)
	if err != nil {
		return nil, err
	}
	// An id finds its commit even if no ref has it.
	if search.By != "id" {
		if found, err = h.reachable(ctx, tips, found); err != nil {
			return nil, err
		}
	}
	commits, err := h.repo.Commits(ctx, found...)
	return decorations.looseRows(commits), err
}

// refs holds the lock only while it reads them, because a search can take minutes.
func (h *History) refs(ctx context.Context) ([]git.Hash, Decorations, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	err := h.readRefs(ctx)
	return h.tips, h.decorations, err
}

// reachable returns those of ids that tips reach, in their order.
func (h *History) reachable(ctx context.Context, tips, ids []git.Hash) ([]git.Hash, error) {
	nodes, err := h.repo.Walk(ctx, git.WalkRequest{Range: git.Range{Include: ids, Exclude: tips}, Limit: -1})
	if err != nil {
		return nil, err
	}
	gone := make(map[git.Hash]bool, len(nodes))
	for _, node := range nodes {
		gone[node.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id git.Hash) bool { return gone[id] }), nil
}

// looseRows describes commits that no lines join.
func (d Decorations) looseRows(commits []git.Commit) []Row {
	rows := make([]Row, len(commits))
	for i, commit := range commits {
		rows[i] = d.Row(commit, new(graph.Layout[git.Hash]).Add(commit.ID, nil))
	}
	return rows
}
