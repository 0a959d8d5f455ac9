package plan

import (
	"belay/backend/git"
	"belay/backend/history"
	"belay/backend/message"
)

// Preview is what an operation will do, computed by git from the real objects.
type Preview struct {
	Action Action          `json:"action"`
	Title  message.Message `json:"title"`
	// Head is the commit checked out now, and Target the one asked for.
	Head   git.Hash `json:"head"`
	Target git.Hash `json:"target"`
	// ResultTree is the tree that HEAD will have.
	ResultTree git.Hash   `json:"resultTree,omitempty"`
	Conflicts  []git.Path `json:"conflicts"`
	// Overwrites are the paths whose uncommitted content will be replaced or
	// removed, whether it is edited, staged, untracked or ignored.
	Overwrites []git.Path `json:"overwrites"`
	// Dropped counts the commits that leave the branch, and Added those that join it.
	Dropped int `json:"dropped"`
	Added   int `json:"added"`
	// Destructive is set if commits are dropped or anything is overwritten.
	Destructive bool             `json:"destructive"`
	Notes       []Note           `json:"notes"`
	Files       []git.FileChange `json:"files"`
	Commands    []string         `json:"commands"`
	Before      []GraphRow       `json:"before"`
	After       []GraphRow       `json:"after"`
}

// Note is one more thing to know before approving.
type Note struct {
	Text    message.Message `json:"text"`
	Warning bool            `json:"warning"`
}

// GraphRow is a commit in the picture of a branch before or after.
type GraphRow struct {
	Commit history.Row `json:"commit"`
	Fate   Fate        `json:"fate,omitempty"`
	// Omitted, if not zero, makes the row stand for that many commits.
	Omitted int `json:"omitted,omitempty"`
}

// Fate is what the operation does to a commit.
type Fate string

// The fates. A commit that stays as it is has none.
const (
	Dropped Fate = "dropped"
	Added   Fate = "added"
)
