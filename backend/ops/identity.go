package ops

import (
	"context"

	"belay/backend/plan"
)

// SetIdentity writes user.name and user.email.
type SetIdentity struct {
	Identity *plan.Identity
}

// Prepare implements [Operation].
func (SetIdentity) Prepare(context.Context, *Site) (*Prepared, error) {
	return nil, ErrNothingToDo
}
