package loss

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
)

// lostFromHead finds the commits that a reset, or leaving a detached HEAD, has taken off
// the disk as well as off every branch. The files in wiped may have been put back by git.
func (c comparison) lostFromHead(ctx context.Context, wiped []git.Path) ([]Branch, error) {
	before, now := c.before.Snapshot, c.now
	switch {
	case len(wiped) == 0, before.Head == now.Head, before.Head.Commit == "":
		return nil, nil
	case before.Operation != "", now.Operation != "":
		return nil, nil // a rebase moves HEAD back, and then on
	case before.Head.Branch != "" && before.Head.Branch != now.Head.Branch:
		return nil, nil // a switch leaves the commits on their branch
	}

	moved := Branch{Name: before.Head.Branch, Tip: before.Head.Commit, MovedTo: now.Head.Commit}
	inCommits, err := c.st.RepoWithVault().ChangedEntries(ctx, moved.MovedTo, moved.Tip)
	if err != nil {
		return nil, err
	}
	hasLeftDisk := slices.ContainsFunc(wiped, func(path git.Path) bool {
		_, isChanged := inCommits[path]
		return isChanged
	})
	if !hasLeftDisk {
		return nil, nil
	}

	refs, err := readRefState(ctx, c.st)
	if err != nil {
		return nil, err
	}
	return refs.withLostCommits(ctx, []Branch{moved})
}

// wasResetBack reports whether the branch that is checked out has gone back to one of its own commits.
func (c comparison) wasResetBack(ctx context.Context) bool {
	was, is := c.before.Snapshot.Head, c.now.Head
	if was.Branch == "" || was.Branch != is.Branch || was == is {
		return false
	}
	base, _ := c.st.RepoWithVault().MergeBase(ctx, was.Commit, is.Commit) // the files come back without it
	return base != "" && base == is.Commit
}

// lostBranches finds which of the branches that have gone or moved have lost commits. One
// that has moved while it is checked out is left to [comparison.lostFromHead] in that worktree.
func (r refState) lostBranches(ctx context.Context, was, is map[git.RefName]git.Hash) ([]Branch, error) {
	var moved []Branch
	for _, name := range slices.Sorted(maps.Keys(was)) {
		isLeftToHead := is[name] != "" && r.isCheckedOut(name)
		if name.Kind() == git.Branch && was[name] != is[name] && !isLeftToHead {
			moved = append(moved, Branch{Name: name, Tip: was[name], MovedTo: is[name]})
		}
	}
	return r.withLostCommits(ctx, moved)
}

func (r refState) isCheckedOut(branch git.RefName) bool {
	return slices.ContainsFunc(r.worktrees, func(worktree git.Worktree) bool { return worktree.Branch == branch })
}

// withLostCommits returns the branches that had commits which nothing reaches now, with
// their count. None are lost that were rewritten, or merged by their content.
func (r refState) withLostCommits(ctx context.Context, branches []Branch) ([]Branch, error) {
	if len(branches) == 0 {
		return nil, nil
	}
	orphans, err := r.readOrphans(ctx, tipsOfBranches(branches))
	if err != nil {
		return nil, err
	}
	var suspects []Branch
	for _, branch := range branches {
		if branch.Commits = len(orphans.of(branch.Tip)); branch.Commits > 0 {
			suspects = append(suspects, branch)
		}
	}

	// Once a notice is certain, it does no harm to bring back a branch that was merged, and
	// ruling that out for thousands would take long.
	const atOnce = 25
	var lost []Branch
	for chunk := range slices.Chunk(suspects, atOnce) {
		if len(lost) == 0 {
			if chunk, err = r.withoutMerged(ctx, chunk, orphans); err != nil {
				return nil, err
			}
		}
		lost = append(lost, chunk...)
	}
	return lost, nil
}

func (r refState) withoutMerged(ctx context.Context, branches []Branch, orphans orphans) (lost []Branch, _ error) {
	hasLanded, err := r.landed(ctx, branches, orphans)
	if err != nil {
		return nil, err
	}
	for _, branch := range branches {
		isKept := hasLanded[branch.Tip]
		if !isKept {
			if isKept, err = r.wasRewritten(ctx, branch); err != nil {
				return nil, err
			}
		}
		// It may have been merged in pieces. One lost branch is enough to spare the others this.
		if into := cmp.Or(branch.MovedTo, r.head.Commit); !isKept && into != "" && (len(lost) == 0 || len(branches) < 5) {
			if isKept, err = addsNothing(ctx, r.repo, branch.Tip, into); err != nil {
				return nil, err
			}
		}
		if !isKept {
			lost = append(lost, branch)
		}
	}
	return lost, nil
}

// wasRewritten reports whether a branch has moved to a commit that was made for it,
// as by an amend or a rebase, and not to one that was there already.
func (r refState) wasRewritten(ctx context.Context, branch Branch) (bool, error) {
	if branch.Name == "" || branch.MovedTo == "" {
		return false, nil
	}
	elsewhere := r.refs.Tips(func(name git.RefName) bool { return name != branch.Name })
	own, err := r.repo.Count(ctx, git.Range{Include: []git.Hash{branch.MovedTo}, Exclude: append(elsewhere, branch.Tip)})
	if err != nil {
		return false, err
	}
	if own > 0 {
		return true, nil
	}

	// It may have been pushed already. A rewritten commit keeps its author's date.
	tips, err := r.repo.Commits(ctx, branch.Tip, branch.MovedTo)
	if err != nil {
		return false, err
	}
	return tips[0].Time == tips[1].Time && tips[0].Subject == tips[1].Subject, nil
}

// addsNothing reports whether merging one commit into another would change no file.
func addsNothing(ctx context.Context, repo *git.Repository, tip, into git.Hash) (bool, error) {
	scratch, err := repo.NewScratch()
	if err != nil {
		return false, err
	}
	defer scratch.Close()
	if err := scratch.SkipMergeDrivers(ctx); err != nil {
		return false, err
	}
	merged, err := scratch.MergeCommits(ctx, into, tip)
	if err != nil {
		return false, err
	}
	tree, err := scratch.TreeOf(ctx, into)
	return len(merged.Conflicts) == 0 && merged.Tree == tree, err
}
