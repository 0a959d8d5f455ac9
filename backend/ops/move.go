package ops

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	noteDroppedLocal  message.Key = "note.dropped_local"
	noteDroppedPushed message.Key = "note.dropped_pushed"
	noteStayElsewhere message.Key = "note.stay_elsewhere"
	noteOrphaned      message.Key = "note.orphaned"
)

// beginMove describes the current branch going from where it is to tip.
func (s *Site) beginMove(ctx context.Context, tip git.Hash) (*Prepared, error) {
	return s.beginMoveSparing(ctx, tip, nil)
}

// beginMoveBack is [Site.beginMove] for an undo or a restore, which makes these updates.
// A commit that only goes back to being another branch's, as after a merge, is not dropped.
func (s *Site) beginMoveBack(ctx context.Context, tip git.Hash, updates []write.RefUpdate) (*Prepared, error) {
	keepers := s.Refs.Tips(func(name git.RefName) bool {
		isUpdated := slices.ContainsFunc(updates, func(update write.RefUpdate) bool { return update.Name == name })
		return name.Kind() == git.Branch && name != s.Head.Branch && !isUpdated
	})
	p, err := s.beginMoveSparing(ctx, tip, keepers)
	if err != nil {
		return p, err
	}
	leaving, err := s.scratch.Count(ctx, git.Between(tip, s.Head.Commit))
	if kept := leaving - p.Preview.Dropped; kept > 0 {
		p.Preview.Warn(noteStayElsewhere.With("count", kept, "branch", s.branchName()))
	}
	return p, err
}

// beginMoveSparing does not count as dropped the commits that keepers reach.
func (s *Site) beginMoveSparing(ctx context.Context, tip git.Hash, keepers []git.Hash) (*Prepared, error) {
	p := s.begin()
	p.Scope.Refs = []git.RefName{s.Head.Ref()}
	p.forecast.head = tip
	preview, now := &p.Preview, s.Head.Commit
	base, err := s.scratch.MergeBase(ctx, now, tip)
	if err != nil {
		return p, err
	}
	if preview.ResultTree, err = s.scratch.TreeOf(ctx, tip); err != nil {
		return p, err
	}
	added := git.Between(now, tip)
	if preview.Added, err = s.scratch.Count(ctx, added); err != nil {
		return p, err
	}
	dropped := git.Range{Include: []git.Hash{now}, Exclude: append([]git.Hash{tip}, keepers...)}
	if preview.Dropped, err = s.noteWhetherPushed(ctx, preview, dropped, noteDroppedLocal, noteDroppedPushed); err != nil {
		return p, err
	}
	before := picture{head: s.Head, base: base, bands: []band{{dropped, plan.Dropped}}}
	if len(keepers) > 0 {
		spared, err := s.sparedBand(ctx, git.Between(tip, now), dropped)
		if err != nil {
			return p, err
		}
		before.bands = append(before.bands, spared)
	}
	after := picture{head: git.Head{Branch: s.Head.Branch, Commit: tip}, base: base, bands: []band{{added, plan.Added}}}
	return p, s.draw(ctx, preview, before, after)
}

// sparedBand is the commits of leaving that are not dropped.
func (s *Site) sparedBand(ctx context.Context, leaving, dropped git.Range) (band, error) {
	nodes, err := s.scratch.Walk(ctx, git.WalkRequest{Range: dropped, Limit: -1})
	if len(nodes) == 0 {
		return band{span: leaving}, err
	}
	isDropped := map[git.Hash]bool{}
	var parents []git.Hash
	for _, node := range nodes {
		isDropped[node.ID] = true
		parents = append(parents, node.Parents...)
	}
	leaving.Include = slices.DeleteFunc(parents, func(id git.Hash) bool { return isDropped[id] })
	return band{span: leaving}, err
}

// beginSwitch describes HEAD going to another branch or commit. It drops only
// the commits that nothing else reaches.
func (s *Site) beginSwitch(ctx context.Context, next git.Head) (*Prepared, error) {
	p := s.begin()
	p.forecast.head = next.Commit
	orphans := git.Range{Include: []git.Hash{s.Head.Commit}, Exclude: append(s.Refs.Tips(git.AnyRef), next.Commit)}
	err := s.noteOrphans(ctx, &p.Preview, orphans)
	if err != nil {
		return p, err
	}
	before := picture{head: s.Head, base: s.Head.Commit}
	if p.Preview.Dropped > 0 {
		before.bands = []band{{orphans, plan.Dropped}}
		if before.base, err = s.commitBelow(ctx, orphans); err != nil {
			return p, err
		}
	}
	if p.Preview.ResultTree, err = s.scratch.TreeOf(ctx, next.Commit); err != nil {
		return p, err
	}
	return p, s.draw(ctx, &p.Preview, before, picture{head: next, base: next.Commit})
}

// commitBelow returns what the oldest commit of span stands on, if anything.
func (s *Site) commitBelow(ctx context.Context, span git.Range) (git.Hash, error) {
	nodes, err := s.scratch.Walk(ctx, git.WalkRequest{Range: span, Limit: -1, ChildrenFirst: true})
	if len(nodes) == 0 {
		return "", err
	}
	return git.Commit{Parents: nodes[len(nodes)-1].Parents}.FirstParent(), err
}

func isRemote(name git.RefName) bool { return name.Kind() == git.RemoteBranch }

// noteOrphans counts commits that will be on no branch or tag.
func (s *Site) noteOrphans(ctx context.Context, preview *plan.Preview, orphans git.Range) error {
	count, err := s.scratch.Count(ctx, orphans)
	if count > 0 {
		preview.Dropped += count
		preview.Warn(noteOrphaned.With("count", count))
	}
	return err
}

// noteWhetherPushed returns the number of commits in span.
func (s *Site) noteWhetherPushed(ctx context.Context, preview *plan.Preview, span git.Range, ifLocal, ifPushed message.Key) (int, error) {
	count, err := s.scratch.Count(ctx, span)
	if err != nil || count == 0 {
		return 0, err
	}
	span.Exclude = append(s.Refs.Tips(isRemote), span.Exclude...)
	local, err := s.scratch.Count(ctx, span)
	if local == count {
		preview.Note(ifLocal.With("count", count))
	} else {
		preview.Warn(ifPushed.With("count", count-local))
	}
	return count, err
}
