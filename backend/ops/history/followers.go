package history

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/view/branches"
)

// follower is another branch that has a commit which is to be rewritten.
type follower struct {
	git.Ref
	// line is its tip and the first parents below that, down to the newest such commit.
	line      []git.Hash
	hasMerges bool
}

// followersOf has the lowest first. The main branch is none, nor is a branch that has the commit
// only through the main one.
func followersOf(ctx context.Context, s *state.State, rewritten depths) (followers []follower, _ error) {
	others := slices.DeleteFunc(slices.Clone(s.Refs), func(ref git.Ref) bool {
		return ref.Name.Kind() != git.Branch || ref.Name == s.Head.Branch
	})
	if len(others) == 0 || len(rewritten) == 0 {
		return nil, nil
	}
	trunk, err := s.Trunk(ctx)
	if err != nil {
		return nil, err
	}
	span := git.Range{Include: others.Tips(git.AnyRef), Exclude: trunk.Tips()}
	if trunk.Local.Name == s.Head.Branch || !trunk.Exists() {
		if span.Exclude, err = parentsOutside(ctx, s, rewritten); err != nil {
			return nil, err
		}
	}
	graph, err := branches.ReadGraph(ctx, s.Scratch.Repository, span)
	if err != nil {
		return nil, err
	}

	for _, ref := range others {
		next := follower{Ref: ref}
		for id := range graph.Line(ref.Commit) {
			next.line = append(next.line, id)
			if _, isRewritten := rewritten[id]; isRewritten {
				followers = append(followers, next)
				break
			}
			next.hasMerges = next.hasMerges || graph.IsMerge(id)
		}
	}
	slices.SortStableFunc(followers, func(a, b follower) int { return cmp.Compare(len(a.line), len(b.line)) })
	return followers, nil
}

// parentsOutside returns what some commits stand on.
func parentsOutside(ctx context.Context, s *state.State, among depths) (parents []git.Hash, _ error) {
	commits, err := s.Scratch.Commits(ctx, slices.Collect(maps.Keys(among))...)
	for _, each := range commits {
		if _, isAmong := among[each.FirstParent()]; !isAmong {
			parents = append(parents, each.FirstParent())
		}
	}
	return parents, err
}

// warnOfStack names the branches that stay on commits which the current one leaves.
func warnOfStack(ctx context.Context, s *state.State, p *ops.Prepared, leaving git.Range) error {
	graph, err := branches.ReadGraph(ctx, s.Scratch.Repository, leaving)
	if err != nil || s.Head.Branch == "" {
		return err
	}
	left := depths{}
	for id := range graph {
		left[id] = 0
	}
	followers, err := followersOf(ctx, s, left)
	var names []git.Path
	for _, each := range followers {
		names = append(names, git.Path(each.Name.Short()))
	}
	if len(names) > 0 {
		p.Preview.Warn(pathlist.Sentence(noteStackStays, names))
	}
	return err
}
