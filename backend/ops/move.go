package ops

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/graph"
	"belay/backend/history"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	noteDroppedLocal  message.Key = "note.dropped_local"
	noteDroppedPushed message.Key = "note.dropped_pushed"
)

const (
	// maxMovedRows is how many of the dropped or added commits a graph names.
	maxMovedRows = 6
	// sharedRows is how many commits it shows that both sides have.
	sharedRows = 2
)

// previewMove describes HEAD going from where it is to next. The view must be
// able to read next's commit.
func (s *Site) previewMove(ctx context.Context, view *git.Repository, next git.Head) (plan.Preview, error) {
	preview := s.newPreview()
	now := s.Head
	base, err := view.MergeBase(ctx, now.Commit, next.Commit)
	if err != nil {
		return preview, err
	}
	if preview.ResultTree, err = view.TreeOf(ctx, next.Commit); err != nil {
		return preview, err
	}
	before := side{head: now, other: next.Commit, base: base, fate: plan.Dropped}
	if preview.Before, preview.Dropped, err = before.draw(ctx, view, s.Refs); err != nil {
		return preview, err
	}
	after := side{head: next, other: now.Commit, base: base, fate: plan.Added}
	if preview.After, preview.Added, err = after.draw(ctx, view, s.Refs); err != nil {
		return preview, err
	}
	if preview.Dropped == 0 {
		return preview, nil
	}
	note, err := s.noteOnDropped(ctx, view, git.Between(next.Commit, now.Commit), preview.Dropped)
	preview.Notes = append(preview.Notes, note)
	return preview, err
}

func (s *Site) noteOnDropped(ctx context.Context, view *git.Repository, dropped git.Range, count int) (plan.Note, error) {
	for _, ref := range s.Refs {
		if ref.Name.Kind() == git.RemoteBranch {
			dropped.Exclude = append(dropped.Exclude, ref.Commit)
		}
	}
	local, err := view.Count(ctx, dropped)
	if local == count {
		return plan.Note{Text: noteDroppedLocal.With("count", count)}, err
	}
	return plan.Note{Text: noteDroppedPushed.With("count", count-local), Warning: true}, err
}

// side is one of the two graphs of a move.
type side struct {
	head git.Head
	// other is the tip of the other side, and base what both have.
	other, base git.Hash
	fate        plan.Fate
}

// omittedRow stands in the graph for the commits that there is no room to name.
const omittedRow git.Hash = "omitted"

// draw returns the rows, and the number of commits that only this side has.
func (s side) draw(ctx context.Context, view *git.Repository, refs []git.Ref) ([]plan.GraphRow, int, error) {
	span := git.Between(s.other, s.head.Commit)
	count, err := view.Count(ctx, span)
	if err != nil {
		return nil, 0, err
	}
	nodes, err := view.Walk(ctx, git.WalkRequest{Range: span, Limit: maxMovedRows, ChildrenFirst: true})
	if err != nil {
		return nil, 0, err
	}
	ids := make([]git.Hash, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	commits, err := view.Commits(ctx, ids...)
	if err != nil {
		return nil, 0, err
	}
	shared, err := view.Log(ctx, git.LogRequest{From: s.base, Limit: sharedRows})
	if err != nil {
		return nil, 0, err
	}
	if count > len(commits) {
		commits = append(commits, git.Commit{ID: omittedRow, Parents: []git.Hash{s.base}})
	}
	moved := len(commits)
	commits = append(commits, shared...)

	rows := make([]plan.GraphRow, len(commits))
	decorations := history.Decorate(s.head, refs)
	var layout graph.Layout[git.Hash]
	for i, commit := range commits {
		rows[i].Commit = decorations.Row(commit, layout.Add(commit.ID, visibleParents(commit, commits[i+1:])))
		if i < moved {
			rows[i].Fate = s.fate
		}
		if commit.ID == omittedRow {
			rows[i].Omitted = count - len(ids)
		}
	}
	return rows, count, nil
}

// visibleParents leads the line to a parent that is not shown into the row that
// stands for it.
func visibleParents(commit git.Commit, below []git.Commit) []git.Hash {
	isBelow := func(id git.Hash) bool {
		return slices.ContainsFunc(below, func(c git.Commit) bool { return c.ID == id })
	}
	var parents []git.Hash
	for _, parent := range commit.Parents {
		if !isBelow(parent) && isBelow(omittedRow) {
			parent = omittedRow
		}
		if parent != "" && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}
