package branches

import (
	"context"
	"iter"

	"belay/backend/git"
)

// Graph has the parents of some commits.
type Graph map[git.Hash][]git.Hash

// ReadGraph reads all the commits of a range.
func ReadGraph(ctx context.Context, repo *git.Repository, span git.Range) (Graph, error) {
	nodes, err := repo.Walk(ctx, git.WalkRequest{Range: span, Limit: -1})
	graph := make(Graph, len(nodes))
	for _, node := range nodes {
		graph[node.ID] = node.Parents
	}
	return graph, err
}

// Has reports whether a commit is in the graph.
func (g Graph) Has(id git.Hash) bool {
	_, has := g[id]
	return has
}

// IsMerge reports whether a commit of the graph has several parents.
func (g Graph) IsMerge(id git.Hash) bool { return len(g[id]) > 1 }

// FirstParent is empty for a root commit.
func (g Graph) FirstParent(id git.Hash) git.Hash { return git.Commit{Parents: g[id]}.FirstParent() }

// Line yields a commit and its first parents, for as long as they are in the graph.
func (g Graph) Line(tip git.Hash) iter.Seq[git.Hash] {
	return func(yield func(git.Hash) bool) {
		for id := tip; g.Has(id) && yield(id); {
			id = g.FirstParent(id)
		}
	}
}
