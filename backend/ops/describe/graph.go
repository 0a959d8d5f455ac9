// Package describe writes the parts of a preview that many operations share: the two
// graphs, and the notes on commits that go and on files that may hold secrets.
package describe

import (
	"context"
	"slices"
	"strconv"

	"belay/backend/git"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/view/graph"
	"belay/backend/view/history"
)

const (
	// bandRows is about how many commits the bands of a graph name between them.
	bandRows = 6
	// sharedRows is how many commits it shows below them.
	sharedRows = 2
)

// Graph is a branch as it is before an operation, or after it.
type Graph struct {
	Head git.Head
	// Refs label the commits. With none, the state's own do.
	Refs  git.Refs
	Bands []Band
	// Base is the newest commit below the bands.
	Base git.Hash
	// Fates overrides a band's fate for single commits.
	Fates map[git.Hash]plan.Fate
}

// Band is commits that share a fate. Each band comes before those of its parents.
type Band struct {
	Commits git.Range
	Fate    plan.Fate
}

// Graphs draws the two graphs of a preview.
func Graphs(ctx context.Context, s *state.State, preview *plan.Preview, before, after Graph) (err error) {
	if preview.Before, err = before.draw(ctx, s); err != nil {
		return err
	}
	preview.After, err = after.draw(ctx, s)
	return err
}

// node is a row of a graph before it is laid out.
type node struct {
	git.Commit
	row plan.GraphRow
	// omission is the row that stands for the unnamed rest of its band.
	omission git.Hash
}

func (g Graph) draw(ctx context.Context, s *state.State) ([]plan.GraphRow, error) {
	nodes, err := g.nodes(ctx, s.Scratch)
	if err != nil {
		return nil, err
	}
	if g.Refs == nil {
		g.Refs = s.Refs
	}
	decorations := history.Decorate(g.Head, g.Refs)
	var layout graph.Layout[git.Hash]
	rows := make([]plan.GraphRow, len(nodes))
	for i, node := range nodes {
		lanes := layout.Add(node.ID, node.visibleParents(nodes[i+1:]))
		rows[i] = node.row
		rows[i].Commit = decorations.Row(node.Commit, lanes)
	}
	return rows, nil
}

func (g Graph) nodes(ctx context.Context, scratch *git.Scratch) (nodes []node, _ error) {
	for i, band := range g.Bands {
		named, omitted, err := band.read(ctx, scratch, max(bandRows/len(g.Bands), 3))
		if err != nil {
			return nil, err
		}
		rest := git.Commit{ID: git.Hash("omitted-" + strconv.Itoa(i)), Parents: []git.Hash{g.Base}}
		for _, commit := range named {
			fate, differs := g.Fates[commit.ID]
			if !differs {
				fate = band.Fate
			}
			nodes = append(nodes, node{Commit: commit, row: plan.GraphRow{Fate: fate}, omission: rest.ID})
		}
		if omitted > 0 {
			nodes = append(nodes, node{Commit: rest, row: plan.GraphRow{Fate: band.Fate, Omitted: omitted}})
		}
	}
	shared, err := scratch.Log(ctx, git.LogRequest{From: g.Base, Limit: sharedRows})
	for _, commit := range shared {
		nodes = append(nodes, node{Commit: commit})
	}
	return nodes, err
}

// read returns a band's newest commits, and the number of the others.
func (b Band) read(ctx context.Context, scratch *git.Scratch, limit int) (named []git.Commit, omitted int, err error) {
	walked, err := scratch.Walk(ctx, git.WalkRequest{Range: b.Commits, Limit: -1, ChildrenFirst: true})
	if err != nil {
		return nil, 0, err
	}
	if len(walked) > limit+1 {
		omitted = len(walked) - limit
		walked = walked[:limit]
	}
	ids := make([]git.Hash, len(walked))
	for i, commit := range walked {
		ids[i] = commit.ID
	}
	named, err = scratch.Commits(ctx, ids...)
	return named, omitted, err
}

// visibleParents leads the line to a parent that is not shown into the row that stands for it.
func (n node) visibleParents(below []node) []git.Hash {
	isBelow := func(id git.Hash) bool {
		return slices.ContainsFunc(below, func(other node) bool { return other.ID == id })
	}
	var parents []git.Hash
	for _, parent := range n.Parents {
		if !isBelow(parent) && isBelow(n.omission) {
			parent = n.omission
		}
		if parent != "" && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}

// CommitBelow returns what the oldest of some commits stands on, if anything.
func CommitBelow(ctx context.Context, s *state.State, commits git.Range) (git.Hash, error) {
	walked, err := s.Scratch.Walk(ctx, git.WalkRequest{Range: commits, Limit: -1, ChildrenFirst: true})
	if err != nil || len(walked) == 0 {
		return "", err
	}
	oldest := walked[len(walked)-1]
	return git.Commit{Parents: oldest.Parents}.FirstParent(), nil
}
