package plan

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
)

// Failures of the store.
const (
	ErrUnknown         fault.Code = "unknown_plan"
	ErrNotWaiting      fault.Code = "plan_not_waiting"
	ErrTooMany         fault.Code = "too_many_plans"
	ErrTooManyPreviews fault.Code = "too_many_previews"
)

// maxKept bounds how many plans are remembered once they have ended.
const maxKept = 200

// Store holds one repository's plans, in memory only. It is safe for concurrent use.
type Store struct {
	notify func(Plan)

	mu    sync.Mutex
	plans []*entry // oldest first
}

type entry struct {
	Plan
	// ended is closed when it has stopped or its status is final.
	ended chan struct{}
}

// NewStore calls notify after each change to a plan. It must not block, and must
// not call the store.
func NewStore(notify func(Plan)) *Store { return &Store{notify: notify} }

// Add gives a waiting plan its id and starts its clock.
func (s *Store) Add(p Plan) (Plan, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(p); err != nil {
		return Plan{}, err
	}
	if i := slices.IndexFunc(s.plans, func(e *entry) bool { return e.Status.IsFinal() }); i >= 0 && len(s.plans) >= maxKept {
		s.plans = slices.Delete(s.plans, i, i+1)
	}
	id := ID(strings.ToLower(rand.Text()[:12]))
	// UTC drops the monotonic reading, which stands still while a laptop sleeps.
	p.ExpiresAt = time.Now().Add(Lifetime).UTC()
	p.ID = id
	p.WasShown = p.Status == AwaitingApproval
	s.plans = append(s.plans, &entry{Plan: p, ended: make(chan struct{})})
	time.AfterFunc(Lifetime, func() { _, _ = s.Get(id) })
	s.notify(p)
	return p, nil
}

// Get returns a plan as it is now.
func (s *Store) Get(id ID) (Plan, error) {
	return s.update(id, func(*entry) error { return nil })
}

// List returns every plan that is remembered, oldest first.
func (s *Store) List() []Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	plans := make([]Plan, len(s.plans))
	for i, e := range s.plans {
		plans[i] = e.Plan
	}
	return plans
}

// Wait returns a plan once it has stopped or ended, or as it is when ctx is done.
func (s *Store) Wait(ctx context.Context, id ID) (Plan, error) {
	var ended chan struct{}
	_, err := s.update(id, func(e *entry) error {
		ended = e.ended
		return nil
	})
	if err != nil {
		return Plan{}, err
	}
	select {
	case <-ended:
	case <-ctx.Done():
	}
	return s.Get(id)
}

// RequestApproval puts a previewed plan before the user. It leaves a plan in any
// other status as it is.
func (s *Store) RequestApproval(id ID) (Plan, error) {
	return s.update(id, func(e *entry) error {
		if e.Status != Previewed {
			return nil
		}
		err := s.checkRoom(e.Proposer, AwaitingApproval)
		if err == nil {
			e.WasShown = true
			s.set(e, AwaitingApproval)
		}
		return err
	})
}

// Start marks a plan as running. It succeeds at most once for each plan.
func (s *Store) Start(id ID) (Plan, error) {
	return s.update(id, func(e *entry) error {
		if e.Status != AwaitingApproval {
			return ErrNotWaiting.With("status", e.Status)
		}
		if err := s.checkMembers(e.Plan); err != nil {
			return err
		}
		s.set(e, Running)
		s.setMembers(e.Plan)
		return nil
	})
}

// Finish ends a running plan.
func (s *Store) Finish(id ID, status Status, result Result) (Plan, error) {
	return s.update(id, func(e *entry) error {
		e.Result = result
		s.set(e, status)
		s.setMembers(e.Plan)
		return nil
	})
}

// Decline ends a waiting plan, with a note for its proposer.
func (s *Store) Decline(id ID, note string) (Plan, error) {
	return s.update(id, func(e *entry) error {
		if e.Status.IsWaiting() {
			e.Note = strings.TrimSpace(note)
			s.set(e, Declined)
		}
		return nil
	})
}

// Replace points from a plan to its fresh preview, and ends it if it still waits.
func (s *Store) Replace(id, fresh ID) (Plan, error) {
	return s.update(id, func(e *entry) error {
		e.ReplacedBy = fresh
		if e.Status.IsWaiting() {
			s.set(e, Stale)
		} else {
			e.Revision++
			s.notify(e.Plan)
		}
		return nil
	})
}

// Withdraw ends a waiting plan as [Cancelled] or [Stale]. It leaves a plan that
// has started or ended as it is.
func (s *Store) Withdraw(id ID, status Status) (Plan, error) {
	return s.update(id, func(e *entry) error {
		if e.Status.IsWaiting() {
			s.set(e, status)
		}
		return nil
	})
}

// WithdrawAll makes every waiting plan stale.
func (s *Store) WithdrawAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.plans {
		if e.Status.IsWaiting() {
			s.set(e, Stale)
		}
	}
}

// Settlement is what has become of a plan that needed attention.
type Settlement struct {
	Status Status
	Error  *fault.Error
	// Step is the later one at which it has stopped or failed, or else zero.
	Step int
}

// Settle asks judge about each of a worktree's plans that needs attention. The members
// of a batch follow that batch.
func (s *Store) Settle(worktree git.Path, judge func(Plan) Settlement) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.plans {
		if e.Status != NeedsAttention || e.Worktree != worktree || e.Batch != "" {
			continue
		}
		settled := judge(e.Plan)
		if settled.Status == NeedsAttention && settled.Step == 0 {
			continue
		}
		e.Result.Error = settled.Error
		e.Result.Step = cmp.Or(settled.Step, e.Result.Step)
		s.set(e, settled.Status)
		s.setMembers(e.Plan)
	}
}

func (s *Store) update(id ID, change func(*entry) error) (Plan, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	if err != nil {
		return Plan{}, err
	}
	err = change(e)
	return e.Plan, err
}

// find first lets the plan expire, if its time has come.
func (s *Store) find(id ID) (*entry, error) {
	i := slices.IndexFunc(s.plans, func(e *entry) bool { return e.ID == id })
	if i < 0 {
		return nil, ErrUnknown.With("id", id)
	}
	e := s.plans[i]
	if e.Status.IsWaiting() && !time.Now().Before(e.ExpiresAt) {
		s.set(e, Expired)
	}
	return e, nil
}

func (s *Store) set(e *entry, status Status) {
	if e.Status.IsFinal() {
		return
	}
	if e.Status != NeedsAttention && (status.IsFinal() || status == NeedsAttention) {
		close(e.ended)
	}
	e.Status = status
	e.Revision++
	s.notify(e.Plan)
	if !status.IsWaiting() {
		s.withdrawBatchesOf(e.ID)
	}
}
