package branches

import (
	"context"
	"slices"

	"belay/backend/git"
)

// findMerged needs the parents, since the branches of a stack are squashed one at a time.
func (r *round) findMerged(ctx context.Context) error {
	ways := map[git.RefName]work{}
	var deltas []git.Delta
	for _, branch := range r.Branches {
		if !r.own.Has(branch.Tip) {
			continue
		}
		own, err := r.workOf(ctx, branch)
		if err != nil {
			return err
		}
		ways[branch.Name] = own
		deltas = append(deltas, own.deltas()...)
	}
	landed, err := findLanded(ctx, r.repo, r.deltas, deltas, r.Trunk)
	if err != nil {
		return err
	}

	var isMerged func(Branch) bool
	isMerged = func(branch Branch) bool {
		own, hasOwn := ways[branch.Name]
		if !hasOwn {
			return branch.Name != r.Trunk.Local.Name && !r.isNew(branch)
		}
		if own.whole.hasLanded(landed) {
			return true
		}
		return own.aboveParent.hasLanded(landed) && r.Find(branch.Parent).Tip == branch.Base && isMerged(r.Find(branch.Parent))
	}
	for i, branch := range r.Branches {
		r.Branches[i].Merged = isMerged(branch)
	}
	return nil
}

// mayBeNew is for a branch that the main one contains.
func (r *round) mayBeNew(branch Branch) bool {
	isCheckedOut := slices.ContainsFunc(r.worktrees, func(w git.Worktree) bool { return w.Branch == branch.Name })
	return isCheckedOut || slices.Contains(r.Trunk.Tips(), branch.Tip)
}

// isNew reports whether work on a branch has yet to begin, so that none can have been merged.
func (r *round) isNew(branch Branch) bool {
	return r.mayBeNew(branch) && !r.isPublished(branch) && !slices.ContainsFunc(r.moves[branch.Name], git.Move.AddsWork)
}

func (r *round) isPublished(branch Branch) bool {
	return r.remotes.Upstream(branch.Name).Ref == branch.Name
}

// work is what a branch has beyond the main one, and what it has beyond its parent.
type work struct{ whole, aboveParent series }

func (w work) deltas() []git.Delta {
	return slices.Concat(w.whole.squashed, w.whole.commits, w.aboveParent.squashed)
}

// series is some commits, in the two forms in which they can land. Either may be absent.
type series struct{ squashed, commits []git.Delta }

func (s series) hasLanded(landed git.Landings) bool {
	// The copy of one commit is no squash of all, though the others may have cancelled out so far.
	isCopy := func(id git.Hash) bool {
		return slices.ContainsFunc(s.commits, func(delta git.Delta) bool { return slices.Contains(landed[delta], id) })
	}
	for _, whole := range s.squashed {
		if len(slices.DeleteFunc(slices.Clone(landed[whole]), isCopy)) > 0 {
			return true
		}
	}
	return haveAllLanded(s.commits, landed)
}

// haveAllLanded wants a commit of its own for each, since a branch can make one change twice.
func haveAllLanded(deltas []git.Delta, landed git.Landings) bool {
	isTaken := map[git.Hash]bool{}
	for _, delta := range deltas {
		i := slices.IndexFunc(landed[delta], func(id git.Hash) bool { return !isTaken[id] })
		if i < 0 {
			return false
		}
		isTaken[landed[delta][i]] = true
	}
	return len(deltas) > 0
}

// longestRebase is the most commits of one branch that are looked for singly.
const longestRebase = 100

func (r *round) workOf(ctx context.Context, branch Branch) (own work, err error) {
	line := slices.Collect(r.own.Line(branch.Tip))
	base := r.own.FirstParent(line[len(line)-1])
	switch {
	case slices.ContainsFunc(line, r.own.IsMerge):
		if base, err = r.repo.MergeBaseWithAny(ctx, branch.Tip, r.Trunk.Tips()); err != nil {
			return work{}, err
		}
	case len(line) <= longestRebase && base != "":
		for _, id := range line {
			own.whole.commits = append(own.whole.commits, git.Delta{Base: r.own.FirstParent(id), Tip: id})
		}
	}
	if base != "" {
		own.whole.squashed = []git.Delta{{Base: base, Tip: branch.Tip}}
	}
	if branch.Parent != "" {
		own.aboveParent.squashed = []git.Delta{{Base: branch.Base, Tip: branch.Tip}}
		own.aboveParent.commits = own.whole.commits[:min(len(own.whole.commits), slices.Index(line, branch.Base))]
	}
	return own, nil
}

// LastLanded returns the newest commit of a branch up to which the main branch has its work,
// by one squash or by several. It returns nothing if there is none.
func LastLanded(ctx context.Context, repo *git.Repository, tip git.Hash, trunk git.Trunk) (git.Hash, error) {
	own, err := ReadGraph(ctx, repo, git.Range{Include: []git.Hash{tip}, Exclude: trunk.Tips()})
	line := slices.Collect(own.Line(tip))
	if err != nil || len(line) == 0 || len(line) > longestRebase {
		return "", err
	}
	slices.Reverse(line)

	known := git.NewDeltas()
	var last git.Hash
	for base := own.FirstParent(line[0]); base != ""; base = last {
		var deltas []git.Delta
		for _, id := range line[slices.Index(line, base)+1:] {
			deltas = append(deltas, git.Delta{Base: base, Tip: id})
		}
		landed, err := findLanded(ctx, repo, known, deltas, trunk)
		if err != nil || len(landed) == 0 {
			return last, err
		}
		for _, delta := range deltas {
			if len(landed[delta]) > 0 {
				last = delta.Tip
			}
		}
	}
	return "", nil
}
