package ops

import (
	"context"

	"belay/backend/git"
)

// Unresolve puts a resolved file back in conflict.
type Unresolve struct {
	Path git.Path
}

// Prepare implements [Operation].
func (Unresolve) Prepare(context.Context, *Site) (*Prepared, error) {
	return nil, ErrNothingToDo
}
