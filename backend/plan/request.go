package plan

import "belay/backend/git"

// Action names an operation.
type Action string

// The actions. Their names are public: agents and scripts send them.
const (
	Commit     Action = "commit"
	ResetSoft  Action = "reset_soft"
	ResetMixed Action = "reset_mixed"
	ResetHard  Action = "reset_hard"
	Undo       Action = "undo"
)

// Request asks for an operation. Each action reads only the fields it needs.
type Request struct {
	Action Action `json:"action"`
	// Target is a revision, or for an undo a recovery point.
	Target string `json:"target,omitempty"`
	// Message and Paths describe one commit, and Commits a series.
	Message string       `json:"message,omitempty"`
	Paths   []git.Path   `json:"paths,omitempty"`
	Commits []CommitPart `json:"commits,omitempty"`
	// Reason is the proposer's own words. It decides nothing.
	Reason string `json:"reason,omitempty"`
}

// CommitPart is one commit of a series.
type CommitPart struct {
	Message string     `json:"message"`
	Paths   []git.Path `json:"paths"`
}

// Origin is who asks.
type Origin string

// The origins.
const (
	FromUser      Origin = "user"
	FromAssistant Origin = "assistant"
)
