package app

import (
	"context"
	"errors"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/watch"
	"belay/backend/view/diff"
	"belay/backend/workspace"
)

// Plans is the window's way into the pipeline, and the only caller of its Approve.
type Plans struct{ window *window }

// Preview says what a request would do, and makes no plan.
func (p *Plans) Preview(call Call, request plan.Request) (plan.Preview, error) {
	return inWorktree(p.window, call, func(ctx context.Context, s *workspace.Workspace) (plan.Preview, error) {
		return s.Pipeline.Preview(ctx, plan.FromUser, request)
	})
}

// Diff compares one file before and after a preview.
func (p *Plans) Diff(call Call, origin string, request plan.Request, fingerprint string, file git.Change) (diff.File, error) {
	return inWorktree(p.window, call, func(ctx context.Context, s *workspace.Workspace) (diff.File, error) {
		return parsePatch(s.Pipeline.Patch(ctx, plan.Origin(origin), request, fingerprint, file))
	})
}

// parsePatch takes one that is too large to show for an answer.
func parsePatch(patch []byte, err error) (diff.File, error) {
	if errors.Is(err, git.ErrOutputTooLarge) {
		return diff.File{Hunks: []diff.Hunk{}, TooLarge: true}, nil
	}
	return diff.Parse(patch, diff.Options{}), err
}

// Propose previews one of the user's own operations.
func (p *Plans) Propose(call Call, request plan.Request) (plan.Plan, error) {
	return inWorktree(p.window, call, func(ctx context.Context, s *workspace.Workspace) (plan.Plan, error) {
		return s.Pipeline.Propose(ctx, plan.FromUser, request)
	})
}

// Perform runs a harmless click at once. Any other comes back awaiting approval.
func (p *Plans) Perform(call Call, request plan.Request) (plan.Plan, error) {
	return within(p.window, call, func(ctx context.Context, s *session) (plan.Plan, error) {
		defer p.window.announce(s, watch.Change{Refs: true})
		return s.Pipeline.Perform(ctx, request)
	})
}

// Approve runs a plan. A destructive one must be acknowledged.
func (p *Plans) Approve(call Call, id plan.ID, acknowledged bool) (plan.Plan, error) {
	return within(p.window, call, func(ctx context.Context, s *session) (plan.Plan, error) {
		defer p.window.announce(s, watch.Change{Refs: true})
		return s.PipelineOf(id).Approve(ctx, id, acknowledged)
	})
}

// Batch previews several harmless plans together. Each plan that it returns runs those of one worktree.
func (p *Plans) Batch(call Call, ids []plan.ID) ([]plan.Plan, error) {
	return within(p.window, call, func(ctx context.Context, s *session) ([]plan.Plan, error) { return s.Batch(ctx, ids) })
}

// Decline ends a plan without running it. Its proposer can read the note.
func (p *Plans) Decline(call Call, id plan.ID, note string) (plan.Plan, error) {
	return within(p.window, call, func(_ context.Context, s *session) (plan.Plan, error) { return s.Plans.Decline(id, note) })
}

// Refresh replaces a plan with a fresh preview, with the user's edits.
func (p *Plans) Refresh(call Call, id plan.ID, edits plan.Edits) (plan.Plan, error) {
	return within(p.window, call, func(ctx context.Context, s *session) (plan.Plan, error) {
		return s.PipelineOf(id).Refresh(ctx, id, edits)
	})
}

// List returns the plans that are remembered, for a page that has just loaded.
func (p *Plans) List(call Call) ([]plan.Plan, error) {
	return within(p.window, call, func(_ context.Context, s *session) ([]plan.Plan, error) { return s.Plans.List(), nil })
}

// NextUndo is the title of what the Undo button would take back, if anything.
func (p *Plans) NextUndo(call Call) (*message.Message, error) {
	return within(p.window, call, func(ctx context.Context, s *session) (*message.Message, error) { return s.NextUndo(ctx) })
}

// IsUndone reports whether what a plan did has been taken back.
func (p *Plans) IsUndone(call Call, id plan.ID) (bool, error) {
	return within(p.window, call, func(_ context.Context, s *session) (bool, error) {
		ran, err := s.Plans.Get(id)
		return s.Pipeline.IsUndone(ran), err
	})
}
