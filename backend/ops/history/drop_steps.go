package history

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
)

// ErrNoWaitingSteps means that no plan has steps left to run.
const ErrNoWaitingSteps fault.Code = "no_waiting_steps"

const (
	titleDropSteps  message.Key = "title.drop_steps"
	noteStepDropped message.Key = "note.step_dropped"
)

// DropSteps ends a paused plan where it is. What has run stays, and so does a stop.
var DropSteps = ops.Declare(ops.Declaration{Action: "drop_steps", AtStop: true}, prepareDropSteps)

func prepareDropSteps(_ context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	paused := s.Pending.PlanAt(s.StopIdentity(), s.Head.Commit)
	if paused == nil || len(paused.Rest) == 0 {
		return nil, ErrNoWaitingSteps
	}
	p := ops.Begin(s)
	p.Preview.Title = titleDropSteps.With("count", len(paused.Rest))
	for _, waiting := range paused.Rest {
		p.Preview.Warn(noteStepDropped.With().About(waiting.Title))
	}
	p.DropsPlan = true
	p.Continues = paused.Root
	p.Run = func(context.Context, *write.Writer) error {
		pending := s.Pending
		pending.Plan = nil
		return s.Points.Pending.Write(pending)
	}
	return p, nil
}
