package plan

import (
	"maps"
	"slices"
	"strconv"

	"belay/backend/fault"
	"belay/backend/message"
)

// Reasons why a member of a batch has not begun.
const (
	ErrBatchStopped fault.Code = "batch_stopped"
	ErrBatchEnded   fault.Code = "batch_ended"
)

// Member is a plan that a batch runs as some of its steps. A batch is a plan like any
// other, which the user makes to approve several at once. Its members go on waiting
// until it runs, and then each ends as its own steps did.
type Member struct {
	ID ID `json:"planId"`
	// Steps is how many of the batch's steps are its own.
	Steps int `json:"steps"`
}

// checkMembers fails unless each member of a batch still awaits approval.
func (s *Store) checkMembers(batch Plan) error {
	for _, member := range batch.Members {
		e, err := s.find(member.ID)
		if err != nil {
			return err
		}
		if e.Status != AwaitingApproval {
			return ErrNotWaiting.With("status", e.Status)
		}
	}
	return nil
}

// setMembers gives each member of a batch that has begun its own status, and its result.
func (s *Store) setMembers(batch Plan) {
	ahead := 0
	for _, member := range batch.Members {
		if e, err := s.find(member.ID); err == nil && !e.Status.IsFinal() {
			status, result := shareOf(batch, member, ahead, e.Request)
			e.Batch = batch.ID
			e.Result = result
			s.set(e, status)
		}
		ahead += member.Steps
	}
}

// shareOf says how a member stands, which has this many steps of its batch ahead of it.
func shareOf(batch Plan, member Member, ahead int, request Request) (Status, Result) {
	result := Result{RecoveryPoint: batch.Result.RecoveryPoint, Deviation: batch.Result.Deviation}
	// step is where the batch stands, by the member's own count.
	step := batch.Result.Step - ahead
	switch {
	case batch.Status == Completed, step > member.Steps:
		return Completed, result
	case batch.Result.Step == 0: // it is running, has no list of steps, or never reached the first
		result.Error = batch.Result.Error
		return batch.Status, result
	case step < 1 && batch.Status == NeedsAttention:
		result.Error = ErrBatchStopped.With()
		return NeedsAttention, result
	case step < 1:
		result.Error = ErrBatchEnded.With()
		return Cancelled, result
	}
	if len(request.Steps) > 0 {
		result.Step = step
	}
	if batch.Result.Error != nil {
		own := *batch.Result.Error
		own.Message = renumbered(own.Message, result.Step)
		result.Error = &own
	}
	return batch.Status, result
}

// renumbered gives the step that a sentence names another number. With zero it names no step.
func renumbered(text message.Message, number int) message.Message {
	switch {
	case text.Topic == nil:
		return text
	case text.Key != TextInStep:
		return text.About(renumbered(*text.Topic, number))
	case number == 0:
		return *text.Topic
	}
	text.Values = maps.Clone(text.Values)
	text.Values["number"] = strconv.Itoa(number)
	return text
}

// withdrawBatchesOf makes stale each waiting batch that has a plan which waits no longer.
func (s *Store) withdrawBatchesOf(id ID) {
	for _, e := range s.plans {
		if e.Status.IsWaiting() && slices.ContainsFunc(e.Members, func(member Member) bool { return member.ID == id }) {
			s.set(e, Stale)
		}
	}
}
