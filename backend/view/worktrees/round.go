package worktrees

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/view/branches"
)

// round is one survey under way.
type round struct {
	scratch  *git.Scratch
	main     git.Ref
	standing branches.Survey
	// known has the merges of the last survey, and merges those of this one.
	known, merges map[[2]git.Hash]git.Merged
}

func (r round) read(ctx context.Context, repo *git.Repository, state *State) (err error) {
	if err := r.compareCommits(ctx, state); err != nil {
		return err
	}
	var work Work
	if !state.Missing {
		if work, err = ReadWork(ctx, r.scratch, repo, MaxCompared); err != nil {
			return err
		}
	}
	state.Uncommitted = len(work.Changes)
	state.Active = max(state.Active, work.Edited)
	if state.Uncommitted > 0 {
		if state.tip, err = r.scratch.CommitTree(work.Tree, "uncommitted", work.Head); err != nil {
			return err
		}
	}
	if state.tip == state.Base {
		return nil
	}
	stored, err := r.scratch.DifferingPairs(ctx, state.Base, state.tip)
	state.Files = work.Pairs(stored)
	return err
}

func (r round) compareCommits(ctx context.Context, state *State) (err error) {
	head := state.Head.Commit
	if head == "" || r.main.Commit == "" {
		state.Base = head
		return nil
	}
	ends, err := r.scratch.Commits(ctx, head, r.main.Commit)
	if err != nil {
		return err
	}
	state.Active = ends[0].Time
	start, err := branches.StartOf(ctx, r.scratch.Repository, r.standing.Trunk, git.Head{Branch: state.Branch, Commit: head})
	if err != nil {
		return err
	}
	state.Base = start.Commit
	if state.Ahead, err = r.scratch.Count(ctx, git.Range{Include: []git.Hash{head}, Exclude: r.standing.Trunk.Tips()}); err != nil {
		return err
	}
	if state.Behind, err = r.scratch.Count(ctx, git.Between(head, r.main.Commit)); err != nil {
		return err
	}
	state.Merged = r.standing.Find(state.Branch).Merged
	if state.Ahead == 0 || state.Merged {
		return nil
	}
	merged, err := r.merge(ctx, r.main.Commit, head)
	state.Merged = len(merged.Conflicts) == 0 && merged.Tree == ends[1].Tree
	return err
}

// predict merges each pair that has work of its own, and each with the main branch.
func (r round) predict(ctx context.Context, states []State) error {
	var sides []*State
	for i, state := range states {
		hasOwnWork := state.Uncommitted > 0 || state.Ahead > 0 && !state.Merged
		if state.tip != "" && (state.Branch == r.main.Name || hasOwnWork) {
			sides = append(sides, &states[i])
		}
	}
	if r.main.Name != "" && !slices.ContainsFunc(sides, func(side *State) bool { return side.Branch == r.main.Name }) {
		sides = append(sides, &State{Worktree: git.Worktree{Branch: r.main.Name}, tip: r.main.Commit})
	}
	for i, a := range sides {
		for _, b := range sides[:i] {
			merged, err := r.merge(ctx, b.tip, a.tip)
			if err != nil {
				return err
			}
			if paths := merged.ConflictedPaths(); len(paths) > 0 {
				a.Conflicts = append(a.Conflicts, Conflict{Worktree: b.Path, Branch: b.Branch, Paths: paths})
				b.Conflicts = append(b.Conflicts, Conflict{Worktree: a.Path, Branch: a.Branch, Paths: paths})
			}
		}
	}
	return nil
}

func (r round) merge(ctx context.Context, ours, theirs git.Hash) (git.Merged, error) {
	pair := [2]git.Hash{ours, theirs}
	if merged, isKnown := r.merges[pair]; isKnown {
		return merged, nil
	}
	if merged, isKnown := r.known[pair]; isKnown {
		r.merges[pair] = merged
		return merged, nil
	}
	merged, err := r.scratch.MergeCommits(ctx, ours, theirs)
	if err == nil {
		r.merges[pair] = merged
	}
	return merged, err
}
