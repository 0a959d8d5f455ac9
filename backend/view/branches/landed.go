package branches

import (
	"context"

	"belay/backend/git"
)

// searched is how many of the main branch's newest commits a squash is looked for among.
const searched = 5000

// findLanded looks for some deltas among the main branch's commits.
func findLanded(ctx context.Context, repo *git.Repository, known *git.Deltas, deltas []git.Delta, trunk git.Trunk) (git.Landings, error) {
	commits, err := commitsSince(ctx, repo, deltas, trunk)
	if err != nil {
		return nil, err
	}
	return known.Landed(ctx, repo, deltas, commits)
}

// commitsSince lists the main branch's commits that may be newer than one of some deltas.
func commitsSince(ctx context.Context, repo *git.Repository, deltas []git.Delta, trunk git.Trunk) (commits []git.Delta, _ error) {
	if len(deltas) == 0 {
		return nil, nil
	}
	recent := git.WalkRequest{Range: git.Range{Include: trunk.Tips()}}
	// Most branches began lately, and a long walk is slow.
	var oldest git.Hash
	for _, limit := range []int{100, searched} {
		recent.Limit = limit
		nodes, err := repo.Walk(ctx, recent)
		if err != nil {
			return nil, err
		}
		if oldest = oldestBase(deltas, nodes); oldest != "" {
			break
		}
	}
	recent.Limit = searched
	recent.Exclude = []git.Hash{oldest}
	nodes, err := repo.Walk(ctx, recent)
	for _, node := range nodes {
		if len(node.Parents) == 1 {
			commits = append(commits, git.Delta{Base: node.Parents[0], Tip: node.ID})
		}
	}
	return commits, err
}

// oldestBase returns the last of some nodes at which a delta leaves them, or nothing if one
// leaves from further back.
func oldestBase(deltas []git.Delta, nodes []git.Node) (oldest git.Hash) {
	unmet := map[git.Hash]bool{}
	for _, delta := range deltas {
		unmet[delta.Base] = true
	}
	for _, delta := range deltas {
		delete(unmet, delta.Tip)
	}
	for _, node := range nodes {
		if unmet[node.ID] {
			delete(unmet, node.ID)
			oldest = node.ID
		}
	}
	if len(unmet) > 0 {
		return ""
	}
	return oldest
}
