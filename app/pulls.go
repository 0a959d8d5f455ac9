package app

import (
	"context"

	"belay/backend/forge"
	"belay/backend/review"
	"belay/backend/workspace"
)

// Pulls reads a repository's pull requests. What changes them is asked for as any operation is.
type Pulls struct{ window *window }

// Board is how they were last read. It waits for no server.
func (p *Pulls) Board(call Call) (workspace.Board, error) {
	return within(p.window, call, func(ctx context.Context, s *session) (workspace.Board, error) { return s.Pulls.Board(ctx) })
}

// Refresh reads them again. Unless the user has asked for that, a failure shows only on the board.
func (p *Pulls) Refresh(call Call, isAsked bool) error {
	return doWithin(p.window, call, func(ctx context.Context, s *session) error {
		if isAsked {
			return s.Pulls.Refresh(ctx)
		}
		s.Pulls.RefreshQuietly(ctx)
		return nil
	})
}

// Details reads one, and fetches what a review of it needs.
func (p *Pulls) Details(call Call, number int) (forge.Details, error) {
	return within(p.window, call, func(ctx context.Context, s *session) (forge.Details, error) { return s.Pulls.Details(ctx, number) })
}

// Connect lets Belay talk to a host. The token may be empty.
func (p *Pulls) Connect(call Call, kind, address, token string) error {
	return doWithin(p.window, call, func(ctx context.Context, s *session) error { return s.Pulls.Connect(ctx, kind, address, token) })
}

// Disconnect ends that.
func (p *Pulls) Disconnect(call Call, address string) error {
	return doWithin(p.window, call, func(ctx context.Context, s *session) error { return s.Pulls.Disconnect(ctx, address) })
}

// HandThread passes one of the forge's threads on to a review's agent.
func (p *Pulls) HandThread(call Call, request review.Request, id string) error {
	return doWithin(p.window, call, func(ctx context.Context, s *session) error { return s.Pulls.HandThread(ctx, request, id) })
}

// HandCheck passes on what a check has said.
func (p *Pulls) HandCheck(call Call, request review.Request, name string) error {
	return doWithin(p.window, call, func(ctx context.Context, s *session) error { return s.Pulls.HandCheck(ctx, request, name) })
}
