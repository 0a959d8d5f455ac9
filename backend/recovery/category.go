package recovery

import "belay/backend/git"

// Category is the most telling thing that an operation did, as its entry in the journal shows.
type Category string

// The categories. An operation that fits several is in the first.
const (
	CategoryUndo     Category = "undo"
	CategoryPush     Category = "push"
	CategorySteps    Category = "steps"
	CategoryWorktree Category = "worktree"
	CategoryStash    Category = "stash"
	CategoryTag      Category = "tag"
	CategoryBranch   Category = "branch"
	CategoryCommits  Category = "commits"
	CategoryFiles    Category = "files"
	CategoryOther    Category = "other"
)

func categoryOf(entry Entry) Category {
	scope := entry.Scope
	switch {
	case entry.Undoes != "":
		return CategoryUndo
	case len(entry.Pushes) > 0:
		return CategoryPush
	case len(entry.Steps) > 0:
		return CategorySteps
	case len(scope.Linked) > 0:
		return CategoryWorktree
	case scope.Stashes && len(scope.Refs) == 0:
		return CategoryStash
	case len(scope.Refs) == 1 && scope.Refs[0].Kind() == git.Tag:
		return CategoryTag
	case len(scope.Refs) > 0 && scope.Apart:
		return CategoryBranch
	case len(scope.Refs) > 0:
		return CategoryCommits
	case len(scope.Paths) > 0:
		return CategoryFiles
	}
	return CategoryOther
}
