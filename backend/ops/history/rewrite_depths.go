package history

import (
	"slices"

	"belay/backend/git"
)

// depthsAfter takes a rewrite's items and the commits as they are now, both the oldest first. A
// branch at one of those ends on the lowest new commit that has all which it had.
func depthsAfter(items []TodoItem, commits []git.Commit) depths {
	// heights counts the new commits from 1. It is 0 for the one that they stand on.
	heights := map[git.Hash]int{}
	top := 0
	for _, item := range items {
		if item.Verb == Drop {
			continue
		}
		if !gitVerbs[item.Verb].Joins() {
			top++
		}
		heights[item.Commit] = top
	}

	places := depths{}
	kept := keptCount(items, commits)
	height := 0
	for i, old := range commits {
		height = max(height, heights[old.ID])
		if i >= kept {
			places[old.ID] = top - height
		}
	}
	return places
}

// keptCount is how many of the oldest commits a rewrite leaves as they are.
func keptCount(items []TodoItem, commits []git.Commit) (kept int) {
	for kept < len(items) && items[kept] == (TodoItem{Commit: commits[kept].ID, Verb: Pick}) {
		kept++
	}
	next := slices.IndexFunc(items[kept:], func(item TodoItem) bool { return item.Verb != Drop })
	if next >= 0 && gitVerbs[items[kept+next].Verb].Joins() {
		return kept - 1
	}
	return kept
}
