package ops

import (
	"context"
	"slices"
	"strconv"

	"belay/backend/git"
	"belay/backend/graph"
	"belay/backend/history"
	"belay/backend/plan"
)

const (
	// bandRows is about how many commits the bands of a picture name between them.
	bandRows = 6
	// sharedRows is how many commits it shows below them.
	sharedRows = 2
)

// picture is one of the two graphs of a preview.
type picture struct {
	head  git.Head
	refs  git.Refs
	bands []band
	// base is the newest commit below the bands.
	base git.Hash
	// fates overrides a band's fate for single commits.
	fates map[git.Hash]plan.Fate
}

// band is commits that share a fate. Each band comes before those of its parents.
type band struct {
	span git.Range
	fate plan.Fate
}

func (s *Site) draw(ctx context.Context, preview *plan.Preview, before, after picture) (err error) {
	if preview.Before, err = before.draw(ctx, s); err != nil {
		return err
	}
	preview.After, err = after.draw(ctx, s)
	return err
}

func (p picture) draw(ctx context.Context, s *Site) ([]plan.GraphRow, error) {
	var commits []git.Commit
	rows := []plan.GraphRow{}
	// omissions[i] is the row that stands for the unnamed rest of row i's band.
	var omissions []git.Hash
	for i, b := range p.bands {
		named, omitted, err := b.read(ctx, s.scratch.Repository, max(bandRows/len(p.bands), 3))
		if err != nil {
			return nil, err
		}
		rest := git.Commit{ID: git.Hash("omitted-" + strconv.Itoa(i)), Parents: []git.Hash{p.base}}
		if omitted > 0 {
			named = append(named, rest)
		}
		for _, commit := range named {
			row := plan.GraphRow{Fate: b.fate}
			if fate, differs := p.fates[commit.ID]; differs {
				row.Fate = fate
			} else if commit.ID == rest.ID {
				row.Omitted = omitted
			}
			commits, rows, omissions = append(commits, commit), append(rows, row), append(omissions, rest.ID)
		}
	}
	shared, err := s.scratch.Log(ctx, git.LogRequest{From: p.base, Limit: sharedRows})
	if err != nil {
		return nil, err
	}
	commits, rows, omissions = append(commits, shared...), append(rows, make([]plan.GraphRow, len(shared))...), append(omissions, make([]git.Hash, len(shared))...)

	if p.refs == nil {
		p.refs = s.Refs
	}
	decorations := history.Decorate(p.head, p.refs)
	var layout graph.Layout[git.Hash]
	for i, commit := range commits {
		rows[i].Commit = decorations.Row(commit, layout.Add(commit.ID, visibleParents(commit, commits[i+1:], omissions[i])))
	}
	return rows, nil
}

// read returns a band's newest commits, and the number of the others.
func (b band) read(ctx context.Context, view *git.Repository, limit int) (named []git.Commit, omitted int, err error) {
	nodes, err := view.Walk(ctx, git.WalkRequest{Range: b.span, Limit: -1, ChildrenFirst: true})
	if err != nil {
		return nil, 0, err
	}
	if len(nodes) > limit+1 {
		nodes, omitted = nodes[:limit], len(nodes)-limit
	}
	ids := make([]git.Hash, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	named, err = view.Commits(ctx, ids...)
	return named, omitted, err
}

// visibleParents leads the line to a parent that is not shown into the row that
// stands for it.
func visibleParents(commit git.Commit, below []git.Commit, omission git.Hash) []git.Hash {
	isBelow := func(id git.Hash) bool {
		return slices.ContainsFunc(below, func(c git.Commit) bool { return c.ID == id })
	}
	var parents []git.Hash
	for _, parent := range commit.Parents {
		if !isBelow(parent) && isBelow(omission) {
			parent = omission
		}
		if parent != "" && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}
