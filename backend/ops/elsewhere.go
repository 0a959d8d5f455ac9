package ops

import (
	"belay/backend/git"
	"belay/backend/plan"
)

// ElsewhereError says that an operation has to run in another worktree, such as the one whose
// files it changes. As one of several steps it cannot, and is refused.
type ElsewhereError struct {
	Folder git.Path
	// Request asks for the same thing there.
	Request plan.Request
	Refusal error
}

func (e *ElsewhereError) Error() string { return e.Refusal.Error() }

func (e *ElsewhereError) Unwrap() error { return e.Refusal }
