package workspace

import (
	"context"

	"belay/backend/agent/feedback"
	"belay/backend/review"
)

// None of these changes the repository, so none needs approval.

// OpenThreads lists those that have been sent and are not resolved.
func (h Host) OpenThreads(ctx context.Context) ([]feedback.Thread, error) {
	return h.pipeline.reviews.Open(ctx, review.Request{})
}

// AwaitComment returns once one has been sent that no agent has been given, or ctx is done.
func (h Host) AwaitComment(ctx context.Context) { h.pipeline.reviews.AwaitNews(ctx) }

// Delivered records that the agent has been given some threads.
func (h Host) Delivered(ctx context.Context, threads []feedback.Thread) error {
	return h.pipeline.reviews.Delivered(ctx, threads)
}

// Answer adds the agent's comment to a thread.
func (h Host) Answer(ctx context.Context, answer feedback.Answer) error {
	return h.pipeline.reviews.Answer(ctx, h.proposer.Client, answer)
}

// AskForReview tells the person that the work is ready.
func (h Host) AskForReview(ctx context.Context, summary string) error {
	return h.pipeline.reviews.Ask(ctx, h.proposer.Client, summary)
}

// SaveCheckpoint returns the id of a point that has the worktree as it is.
func (h Host) SaveCheckpoint(ctx context.Context, label string) (string, error) {
	point, err := h.pipeline.points.Save(ctx, label)
	return string(point.ID), err
}
