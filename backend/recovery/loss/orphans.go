package loss

import (
	"context"
	"math"
	"slices"

	"belay/backend/git"
)

// orphans are the commits that nothing reaches any more, each with its parents.
type orphans map[git.Hash][]git.Hash

// readOrphans has those that some tips had.
func (r refState) readOrphans(ctx context.Context, tips []git.Hash) (orphans, error) {
	nodes, err := r.repo.Walk(ctx, git.WalkRequest{Range: git.Range{Include: tips, Exclude: r.tips()}, Limit: -1})
	found := make(orphans, len(nodes))
	for _, node := range nodes {
		found[node.ID] = node.Parents
	}
	return found, err
}

// of lists those that a tip had.
func (o orphans) of(tip git.Hash) (commits []git.Hash) {
	isSeen := map[git.Hash]bool{}
	for next := []git.Hash{tip}; len(next) > 0; next = next[1:] {
		if parents, isOrphan := o[next[0]]; isOrphan && !isSeen[next[0]] {
			isSeen[next[0]] = true
			commits = append(commits, next[0])
			next = append(next, parents...)
		}
	}
	return commits
}

// basesOf lists the commits that stay, and on which some orphans were made.
func (o orphans) basesOf(commits []git.Hash) (bases []git.Hash) {
	for _, commit := range commits {
		for _, parent := range o[commit] {
			if _, isOrphan := o[parent]; !isOrphan && !slices.Contains(bases, parent) {
				bases = append(bases, parent)
			}
		}
	}
	return bases
}

// landed says of each branch's tip whether commits that stay have made its change again:
// all of it in one, as a squash does, or commit by commit, as a rebase does.
func (r refState) landed(ctx context.Context, branches []Branch, orphans orphans) (map[git.Hash]bool, error) {
	const longest = 200
	wholes := map[git.Hash][]git.Delta{}
	steps := map[git.Hash][]git.Delta{}
	var deltas []git.Delta
	var oldest []git.Hash
	for _, branch := range branches {
		commits := orphans.of(branch.Tip)
		oldest = append(oldest, commits[len(commits)-1])
		for _, base := range orphans.basesOf(commits) {
			wholes[branch.Tip] = append(wholes[branch.Tip], git.Delta{Base: base, Tip: branch.Tip})
		}
		hasRoot := slices.ContainsFunc(commits, func(commit git.Hash) bool { return len(orphans[commit]) == 0 })
		for _, commit := range commits {
			if len(commits) <= longest && !hasRoot && len(orphans[commit]) == 1 {
				steps[branch.Tip] = append(steps[branch.Tip], git.Delta{Base: orphans[commit][0], Tip: commit})
			}
		}
		deltas = slices.Concat(deltas, wholes[branch.Tip], steps[branch.Tip])
	}

	since, err := r.earliestTime(ctx, oldest)
	if err != nil {
		return nil, err
	}
	known := git.NewDeltas()
	candidates, err := known.Candidates(ctx, r.repo, deltas, r.tips(), since)
	if err != nil {
		return nil, err
	}
	landings, err := known.Landed(ctx, r.repo, deltas, candidates)
	isMade := func(delta git.Delta) bool { return len(landings[delta]) > 0 || known.IsEmpty(delta) }
	hasLanded := map[git.Hash]bool{}
	for _, branch := range branches {
		isSquashed := slices.ContainsFunc(wholes[branch.Tip], isMade)
		lacksAStep := slices.ContainsFunc(steps[branch.Tip], func(step git.Delta) bool { return !isMade(step) })
		hasLanded[branch.Tip] = isSquashed || len(steps[branch.Tip]) > 0 && !lacksAStep
	}
	return hasLanded, err
}

func (r refState) earliestTime(ctx context.Context, ids []git.Hash) (int64, error) {
	commits, err := r.repo.Commits(ctx, slices.Compact(slices.Sorted(slices.Values(ids)))...)
	var earliest int64 = math.MaxInt32
	for _, commit := range commits {
		earliest = min(earliest, commit.Time)
	}
	return earliest, err
}
