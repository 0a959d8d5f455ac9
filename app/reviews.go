package app

import (
	"context"

	"belay/backend/git"
	"belay/backend/platform/desktop"
	"belay/backend/review"
	"belay/backend/review/record"
	"belay/backend/workspace"
)

// Reviews reads an agent's work, and records what the person says of it.
type Reviews struct{ window *window }

// Read returns a review as it stands.
func (r *Reviews) Read(call Call, request review.Request) (review.Review, error) {
	return within(r.window, call, func(ctx context.Context, s *session) (review.Review, error) { return s.Pulls.Review(ctx, request) })
}

// Standings describes the worktrees, with their agents and what is new in each.
func (r *Reviews) Standings(call Call) ([]review.Standing, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]review.Standing, error) {
		survey, err := s.Worktrees(ctx)
		return s.Reviews.Standings(ctx, survey), err
	})
}

// HasAgents is quick, and says whether a worktree that is alone has anything to show.
func (r *Reviews) HasAgents(call Call) (bool, error) {
	return within(r.window, call, func(_ context.Context, s *session) (bool, error) { return s.Reviews.HasAgents(), nil })
}

// Mark says that files have been viewed as they were shown, or have not.
func (r *Reviews) Mark(call Call, request review.Request, files []git.FilePair, isViewed bool) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error { return s.Reviews.Mark(ctx, request, files, isViewed) })
}

// Begin starts a thread with a draft.
func (r *Reviews) Begin(call Call, request review.Request, spot review.Spot, text string) (string, error) {
	return within(r.window, call, func(ctx context.Context, s *session) (string, error) {
		return s.Reviews.Begin(ctx, request, spot, text, record.Draft)
	})
}

// Reply adds a draft to a thread.
func (r *Reviews) Reply(call Call, id, text string) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error { return s.Reviews.Reply(ctx, id, text, record.Draft) })
}

// Rewrite changes a draft, or with no text deletes it.
func (r *Reviews) Rewrite(call Call, id, commentID, text string) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error { return s.Reviews.Rewrite(ctx, id, commentID, text) })
}

// Resolve closes a thread, or opens it again.
func (r *Reviews) Resolve(call Call, id string, isResolved bool) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error { return s.Reviews.Resolve(ctx, id, isResolved) })
}

// Send lets agents have the drafts.
func (r *Reviews) Send(call Call, request review.Request) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error {
		go s.PrepareToQuote(context.WithoutCancel(ctx))
		return s.Reviews.Send(ctx, request)
	})
}

// Prompt is the threads that wait for an answer, as text to paste.
func (r *Reviews) Prompt(call Call, request review.Request) (string, error) {
	return inWorktree(r.window, call, func(ctx context.Context, s *workspace.Workspace) (string, error) { return s.Prompt(ctx, request) })
}

// DismissAsk ends an agent's ask for a review.
func (r *Reviews) DismissAsk(call Call, request review.Request) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error { return s.Reviews.DismissAsk(ctx, request) })
}

// Agents lists those that a terminal can be opened with.
func (*Reviews) Agents() []string { return desktop.InstalledAgents(context.Background()) }

// OpenTerminal starts something in the call's worktree.
func (r *Reviews) OpenTerminal(call Call, start desktop.Start) error {
	_, err := inWorktree(r.window, call, func(ctx context.Context, s *workspace.Workspace) (struct{}, error) {
		loaded, _ := r.window.home.Settings().Load() // the status bar names a problem
		return struct{}{}, desktop.OpenTerminal(ctx, loaded.Terminal, s.Repo.Root(), start)
	})
	return err
}
