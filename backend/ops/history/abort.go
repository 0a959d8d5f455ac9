package history

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/ops/undo"
	"belay/backend/plan"
)

const (
	titleAbort        message.Key = "title.abort"
	noteOriginalsStay message.Key = "note.originals_stay"
)

// Abort gives up the operation in progress, or all steps of a paused plan. It has its
// own entry in the journal, so Undo returns to the stop, with whatever had been resolved.
var Abort = ops.Declare(ops.Declaration{Action: "abort", ForAssistant: true}, prepareAbort)

func prepareAbort(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	if paused := s.PausedPlan(); paused != nil {
		// If the plan's point has been deleted, only its stop can be given up.
		if _, err := s.Points.Journal.Entry(paused.Root); err == nil {
			return undo.Prepare(ctx, s, paused.Root)
		}
	}
	if s.Stop.Operation == "" {
		return abortApplying(ctx, s)
	}

	stop := s.Stop
	next := s.FinalHead(stop.Origin)
	p, err := beginReturn(ctx, s, next)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleAbort.With("operation", stop.Operation)
	p.Preview.Target = stop.Origin
	p.Preview.Destructive = true
	p.Preview.GivesUp = plan.ForfeitOperation
	p.Scope.Refs = []git.RefName{next.Ref()}
	p.Scope.AllTracked = stop.Unforeseeable

	transition, err := ops.Directly(ctx, s, write.Resume(stop.Operation, write.Abort), next.Commit)
	if err != nil {
		return nil, err
	}
	if stop.Operation == git.Rebasing {
		transition.Requires = setaside.NoHiddenEdits
		// What it drops are copies, which is no cause for the usual warning.
		p.Preview.Notes = []plan.Note{}
		p.Preview.Note(noteOriginalsStay.With())
	}
	if transition.Discarded, err = s.WithObstacles(transition.From, s.StagedPaths()); err != nil {
		return nil, err
	}
	return p, p.AddTransition(ctx, transition)
}

func beginReturn(ctx context.Context, s *state.State, next git.Head) (*ops.Prepared, error) {
	if s.Head.Branch == "" {
		return ops.BeginSwitch(ctx, s, next)
	}
	return ops.BeginMove(ctx, s, next.Commit)
}

// abortApplying is for conflicts with uncommitted work that came back. It takes back the
// whole operation, since only that removes their cause.
func abortApplying(ctx context.Context, s *state.State) (*ops.Prepared, error) {
	entry, err := s.Unfinished()
	if err != nil {
		return nil, err
	}
	if entry.ID == "" || s.ApplyConflict() == nil {
		return nil, ErrNotStopped
	}
	return undo.Prepare(ctx, s, entry.Root())
}
