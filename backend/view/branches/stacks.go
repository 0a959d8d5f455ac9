package branches

import (
	"slices"

	"belay/backend/git"
)

// findParents gives each branch the nearest one below it. A branch that has been committed on,
// amended or rebased since is still the parent of those that stand on its earlier commits.
func (r *round) findParents() {
	atTip := map[git.Hash]*Branch{}
	onceAt := map[git.Hash]*Branch{}
	byName := map[git.RefName]*Branch{}
	for i := range r.Branches {
		branch := &r.Branches[i]
		byName[branch.Name] = branch
		if owner := atTip[branch.Tip]; r.own.Has(branch.Tip) && (owner == nil || r.claimOf(*branch) > r.claimOf(*owner)) {
			atTip[branch.Tip] = branch
		}
	}
	for i := range slices.Backward(r.Branches) { // of two that were at one commit, the first name counts
		branch := &r.Branches[i]
		branch.isCopy = atTip[branch.Tip] != nil && atTip[branch.Tip] != branch
		if atTip[branch.Tip] == branch {
			for _, id := range formerTips(r.moves[branch.Name]) {
				onceAt[id] = branch
			}
		}
	}

	standsOn := func(upper, lower *Branch) bool {
		for upper != nil && upper != lower {
			upper = byName[upper.Parent]
		}
		return upper != nil
	}
	// Present tips go first, since they cannot lead in a circle. A former one may then be nearer.
	for _, owners := range []map[git.Hash]*Branch{atTip, onceAt} {
		for i := range r.Branches {
			branch := &r.Branches[i]
			for id := range r.own.Line(r.own.FirstParent(branch.Tip)) {
				if owner := owners[id]; owner != nil && !standsOn(owner, branch) && owner.Tip != branch.Tip {
					branch.Parent = owner.Name
					branch.Base = id
				}
				if id == branch.Base {
					break
				}
			}
		}
	}
}

// claimOf ranks branches at one commit: one that is published, then one that has made commits.
func (r *round) claimOf(branch Branch) int {
	switch {
	case r.isPublished(branch):
		return 2
	case slices.ContainsFunc(r.moves[branch.Name], git.Move.AddsWork):
		return 1
	}
	return 0
}

// formerTips lists the commits that a branch has made, and whose work it still has.
func formerTips(moves []git.Move) (tips []git.Hash) {
	for _, move := range moves {
		if !move.KeepsWork() {
			break
		}
		if move.AddsWork() || move.EndsRebase() {
			tips = append(tips, move.To)
		}
	}
	return tips
}
