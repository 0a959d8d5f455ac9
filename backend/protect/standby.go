package protect

import (
	"context"
	"sync"
	"time"

	"belay/backend/fault"
	"belay/backend/platform/watch"
)

// standby is a saver while another one works. It watches its own worktree all the same, and
// saves what the other does not, so its status rests on no promise.
type standby struct {
	saver *Saver
	// end is nil while nothing is watched.
	end func()

	mu sync.Mutex
	// first and last are the times of the changes that are not known to be saved.
	first, last time.Time
	err         error
}

// look is called every [retryInterval].
func (s *standby) look(ctx context.Context) {
	if s.end == nil {
		s.start(ctx)
	}
	first := s.update(time.Time{})
	if first.IsZero() || time.Since(first) < 2*maxDelay {
		return
	}
	s.save(ctx)
}

func (s *standby) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	s.end = func() {
		cancel()
		watching.Wait()
	}
	s.note()
	watching.Go(func() {
		isFirst := true
		watch.Run(ctx, s.saver.Points.Watched(), func(change watch.Change) {
			switch {
			case isFirst:
				s.save(ctx) // the other has had no reason to
			case change.Own && !change.Polled:
				s.note()
			}
			isFirst = false
			s.update(time.Time{})
		})
	})
}

func (s *standby) stop() {
	if s.end != nil {
		s.end()
		s.end = nil
	}
}

func (s *standby) note() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = time.Now()
	s.first = earliest(s.first, s.last)
}

func (s *standby) save(ctx context.Context) {
	began := time.Now()
	_, err := s.saver.Points.SaveAutomatically(ctx)
	if ctx.Err() != nil {
		return
	}
	s.mu.Lock()
	s.err = err
	s.mu.Unlock()
	if err == nil {
		s.update(began)
	}
}

// update takes the time at which a save of its own began, if there was one. It returns that of
// the first change which is still unsaved.
func (s *standby) update(saved time.Time) time.Time {
	repo := s.saver.repo()
	other := readReport(repo)
	if theirs := other.Saved[repo.WorktreeID()]; theirs.After(saved) {
		saved = theirs
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if saved.After(s.last) {
		s.first = time.Time{}
		s.err = nil
	} else if saved.After(s.first) && !s.first.IsZero() {
		s.first = saved
	}
	status := other.Status
	status.Elsewhere = true
	status.Unsaved = !s.first.IsZero()
	if s.err != nil {
		status.Problem = fault.From(s.err)
	}
	s.saver.set(status)
	return s.first
}
