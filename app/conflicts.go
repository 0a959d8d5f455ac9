package app

import (
	"context"

	"belay/backend/git"
	"belay/backend/view/conflict"
	"belay/backend/workspace"
)

// Conflicts reads what waits for the user. Resolving it is an operation like any other.
type Conflicts struct{ window *window }

// Situation returns any stop, set-aside work or interruption.
func (c *Conflicts) Situation(call Call) (workspace.Situation, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (workspace.Situation, error) {
		return s.Situation(ctx)
	})
}

// Read returns one conflicted file, in the encoding that the user chose, if any.
func (c *Conflicts) Read(call Call, path git.Path, encoding string) (conflict.File, error) {
	return within(c.window, call, func(ctx context.Context, s *session) (conflict.File, error) {
		return conflict.Read(ctx, s.Repo, path, encoding)
	})
}

// List returns the files of the present stop, resolved or not.
func (c *Conflicts) List(call Call) ([]conflict.Entry, error) {
	return within(c.window, call, func(ctx context.Context, s *session) ([]conflict.Entry, error) {
		landed, err := s.AppliedConflicts(ctx)
		if err != nil {
			return nil, err
		}
		return conflict.List(ctx, s.Repo, landed)
	})
}
