package ops

import (
	"context"
	"encoding/json"

	"belay/backend/message"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const (
	titleContinuePlan message.Key = "title.continue_plan"
	noteEndedOutside  message.Key = "note.ended_outside"
	noteTargetMoved   message.Key = "note.target_moved"
)

// ContinuePlan prepares the rest of a paused plan. first, unless it is nil, is what
// concludes the step that has stopped.
func ContinuePlan(ctx context.Context, s *state.State, paused *recovery.PausedPlan, first *Prepared) (*Prepared, error) {
	// It is the user who continues, but the steps keep the limits of whoever proposed them.
	s.Origin = plan.Origin(paused.Origin)
	s.ContinuesPlan = true
	steps := sequence{first: s}
	if first != nil {
		if err := first.seal(ctx); err != nil {
			return nil, err
		}
		if err := steps.append(ctx, first, 0); err != nil {
			return nil, err
		}
	}
	for _, waiting := range paused.Rest {
		var request plan.Request
		if err := json.Unmarshal(waiting.Request, &request); err != nil {
			return nil, err
		}
		if err := steps.add(ctx, request, waiting.Number); err != nil {
			return nil, err
		}
	}
	p, err := steps.combine(ctx)
	if err != nil {
		return nil, err
	}

	p.ContinuesPlan = true
	p.Preview.Title = titleContinuePlan.With().About(paused.Title)
	p.Preview.Messages = nil // they are in no argument of this request
	if _, err := s.Points.Journal.Entry(paused.Root); err == nil {
		p.Continues = paused.Root
	}
	if paused.Stop != s.StopIdentity() {
		p.Preview.Warn(noteEndedOutside.With())
	}
	rest := steps.parts[len(steps.parts)-len(paused.Rest):]
	for i, waiting := range paused.Rest {
		if hasOtherTarget(waiting, rest[i]) {
			p.Preview.Warn(noteTargetMoved.With().About(waiting.Title))
		}
	}
	return p, nil
}

func hasOtherTarget(waiting recovery.WaitingStep, now *Prepared) bool {
	if waiting.Target != "" {
		return waiting.Target != now.Preview.Target
	}
	return waiting.Elsewhere != now.digestElsewhere()
}
