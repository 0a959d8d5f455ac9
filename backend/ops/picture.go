package ops

import (
	"context"
	"slices"
	"strconv"

	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/view/graph"
	"belay/backend/view/history"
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

// figure is a row of a picture before it is laid out.
type figure struct {
	git.Commit
	row plan.GraphRow
	// omission is the row that stands for the unnamed rest of its band.
	omission git.Hash
}

func (p picture) draw(ctx context.Context, s *Site) ([]plan.GraphRow, error) {
	figures, err := p.figures(ctx, s.scratch.Repository)
	if p.refs == nil {
		p.refs = s.Refs
	}
	decorations := history.Decorate(p.head, p.refs)
	var layout graph.Layout[git.Hash]
	rows := make([]plan.GraphRow, len(figures))
	for i, f := range figures {
		rows[i] = f.row
		rows[i].Commit = decorations.Row(f.Commit, layout.Add(f.ID, f.visibleParents(figures[i+1:])))
	}
	return rows, err
}

func (p picture) figures(ctx context.Context, view *git.Repository) (figures []figure, _ error) {
	for i, b := range p.bands {
		named, omitted, err := b.read(ctx, view, max(bandRows/len(p.bands), 3))
		if err != nil {
			return nil, err
		}
		rest := git.Commit{ID: git.Hash("omitted-" + strconv.Itoa(i)), Parents: []git.Hash{p.base}}
		for _, commit := range named {
			fate, differs := p.fates[commit.ID]
			if !differs {
				fate = b.fate
			}
			figures = append(figures, figure{Commit: commit, row: plan.GraphRow{Fate: fate}, omission: rest.ID})
		}
		if omitted > 0 {
			figures = append(figures, figure{Commit: rest, row: plan.GraphRow{Fate: b.fate, Omitted: omitted}})
		}
	}
	shared, err := view.Log(ctx, git.LogRequest{From: p.base, Limit: sharedRows})
	for _, commit := range shared {
		figures = append(figures, figure{Commit: commit})
	}
	return figures, err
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
func (f figure) visibleParents(below []figure) []git.Hash {
	isBelow := func(id git.Hash) bool {
		return slices.ContainsFunc(below, func(other figure) bool { return other.ID == id })
	}
	var parents []git.Hash
	for _, parent := range f.Parents {
		if !isBelow(parent) && isBelow(f.omission) {
			parent = f.omission
		}
		if parent != "" && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}
