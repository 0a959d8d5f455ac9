package plan

import (
	"time"
)

const (
	// maxAwaiting bounds one agent's plans that are before the user, and
	// maxPreviewed those that it has not yet put there.
	maxAwaiting  = 20
	maxPreviewed = 50
	// maxAwaitingInAll bounds all MCP clients together, since each picks its own name.
	maxAwaitingInAll = 60
)

// CheckRoom fails if a proposer may have no more plans in a waiting status.
func (s *Store) CheckRoom(by Proposer, status Status) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.checkRoom(by, status)
}

func (s *Store) checkRoom(by Proposer, status Status) error {
	counts, inAll := map[Status]int{}, map[Status]int{}
	for _, e := range s.plans {
		if e.Origin != by.Origin || !time.Now().Before(e.ExpiresAt) {
			continue
		}
		if inAll[e.Status]++; e.Client == by.Client {
			counts[e.Status]++
		}
	}
	switch {
	case !by.Origin.IsAgent():
		return nil
	case counts[AwaitingApproval] >= maxAwaiting:
		return ErrTooMany.With("limit", maxAwaiting)
	case inAll[AwaitingApproval] >= maxAwaitingInAll:
		return ErrTooMany.With("limit", maxAwaitingInAll)
	case status == Previewed && counts[Previewed] >= maxPreviewed:
		return ErrTooManyPreviews.With("limit", maxPreviewed)
	}
	return nil
}
