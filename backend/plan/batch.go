package plan

import "slices"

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
	last := 0
	for _, member := range batch.Members {
		first := last + 1
		last += member.Steps
		e, err := s.find(member.ID)
		if err != nil {
			continue
		}
		// The step is zero if the batch has completed, or never reached its first.
		ended := batch.Result.Step
		e.Result = Result{RecoveryPoint: batch.Result.RecoveryPoint, Deviation: batch.Result.Deviation}
		switch {
		case ended > last:
			s.set(e, Completed)
		case ended > 0 && ended < first && batch.Status != NeedsAttention:
			s.set(e, Cancelled)
		default:
			e.Result.Error = batch.Result.Error
			if ended >= first && len(e.Request.Steps) > 0 {
				e.Result.Step = ended - first + 1
			}
			s.set(e, batch.Status)
		}
	}
}

// withdrawBatchesOf makes stale each waiting batch that has a plan which waits no longer.
func (s *Store) withdrawBatchesOf(id ID) {
	for _, e := range s.plans {
		if e.Status.IsWaiting() && slices.ContainsFunc(e.Members, func(member Member) bool { return member.ID == id }) {
			s.set(e, Stale)
		}
	}
}
