package loss

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// lostFromHead finds the commits that a reset, or leaving a detached HEAD, has taken off
// the disk as well as off every branch. The files in wiped were deleted or reverted.
func lostFromHead(ctx context.Context, st *storage.Storage, before, now snapshot.Snapshot, wiped []git.Path) ([]Branch, error) {
	switch {
	case len(wiped) == 0, before.Head == now.Head, before.Head.Commit == "":
		return nil, nil
	case before.Operation != "", now.Operation != "":
		return nil, nil // a rebase moves HEAD back, and then on
	case before.Head.Branch != "" && before.Head.Branch != now.Head.Branch:
		return nil, nil // a switch leaves the commits on their branch
	}

	moved := Branch{Name: before.Head.Branch, Tip: before.Head.Commit, MovedTo: now.Head.Commit}
	inCommits, err := st.RepoWithVault().ChangedEntries(ctx, moved.MovedTo, moved.Tip)
	if err != nil {
		return nil, err
	}
	hasLeftDisk := slices.ContainsFunc(wiped, func(path git.Path) bool { return inCommits[path].ID != "" })
	if !hasLeftDisk {
		return nil, nil
	}

	refs, err := readRefState(ctx, st)
	if err != nil {
		return nil, err
	}
	moved.Commits, err = refs.countLostCommits(ctx, moved)
	if err != nil || moved.Commits == 0 {
		return nil, err
	}
	return []Branch{moved}, nil
}

// lostBranches finds the branches among some earlier refs that have lost commits. One
// that has moved while it is checked out is left to [lostFromHead] in that worktree.
func (r refState) lostBranches(ctx context.Context, was map[git.RefName]git.Hash) ([]Branch, error) {
	is := make(map[git.RefName]git.Hash, len(r.refs))
	for _, ref := range r.refs {
		is[ref.Name] = ref.Commit
	}

	var lost []Branch
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if name.Kind() != git.Branch || was[name] == is[name] {
			continue
		}
		if is[name] != "" && r.isCheckedOut(name) {
			continue
		}
		moved := Branch{Name: name, Tip: was[name], MovedTo: is[name]}
		count, err := r.countLostCommits(ctx, moved)
		if err != nil {
			return nil, err
		}
		if count > 0 {
			moved.Commits = count
			lost = append(lost, moved)
		}
	}
	return lost, nil
}

func (r refState) isCheckedOut(branch git.RefName) bool {
	return slices.ContainsFunc(r.worktrees, func(worktree git.Worktree) bool { return worktree.Branch == branch })
}

// countLostCommits counts the commits that have left a branch and that nothing reaches.
// There are none if they were rewritten, or merged by their content as a squash does.
func (r refState) countLostCommits(ctx context.Context, branch Branch) (int, error) {
	count, err := r.countUnreachable(ctx, branch.Tip)
	if err != nil || count == 0 {
		return 0, err
	}
	wasRewritten, err := r.wasRewritten(ctx, branch)
	if err != nil || wasRewritten {
		return 0, err
	}
	into := cmp.Or(branch.MovedTo, r.head.Commit)
	if into == "" {
		return count, nil
	}
	wasMerged, err := addsNothing(ctx, r.repo, branch.Tip, into)
	if err != nil || wasMerged {
		return 0, err
	}
	return count, nil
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
