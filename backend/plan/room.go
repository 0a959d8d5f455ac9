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

// CheckRoom fails if a plan's proposer may have no more in its status. A batch takes no
// room, but its members must all be waiting.
func (s *Store) CheckRoom(p Plan) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.admit(p)
}

func (s *Store) admit(p Plan) error {
	if len(p.Members) > 0 {
		return s.checkMembers(p)
	}
	return s.checkRoom(p.Proposer, p.Status)
}

func (s *Store) checkRoom(by Proposer, status Status) error {
	counts := map[Status]int{}
	inAll := map[Status]int{}
	for _, e := range s.plans {
		if e.Origin != by.Origin || len(e.Members) > 0 || !time.Now().Before(e.ExpiresAt) {
			continue
		}
		inAll[e.Status]++
		if e.Client == by.Client {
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
