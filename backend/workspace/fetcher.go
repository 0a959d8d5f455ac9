package workspace

import (
	"context"
	"errors"
	"sync"
	"time"

	"belay/backend/git"
)

// errGaveWay ends a quiet fetch whose place the user's own has taken.
var errGaveWay = errors.New("the fetch gave way to the user's")

// fetchers holds a repository's fetchers, which all its worktrees share.
type fetchers struct {
	mu       sync.Mutex
	byRemote map[string]*fetcher
	// succeeded is when a fetch last brought all that it was for.
	succeeded time.Time
	brought   Brought
}

func (f *fetchers) of(remote string) *fetcher {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byRemote == nil {
		f.byRemote = map[string]*fetcher{}
	}
	if f.byRemote[remote] == nil {
		f.byRemote[remote] = new(fetcher)
	}
	return f.byRemote[remote]
}

func (f *fetchers) markSuccess(brought Brought) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.succeeded = time.Now()
	f.brought = brought
}

func (f *fetchers) lastSuccess() (time.Time, Brought) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.succeeded, f.brought
}

// fetcher admits one fetch of a remote at a time, since two would race for its
// branches, and remembers how the last one went.
type fetcher struct {
	mu      sync.Mutex
	running *runningFetch
	last    attempt
}

type runningFetch struct {
	isQuiet bool
	stop    context.CancelCauseFunc
	ended   chan struct{}
}

// attempt is a fetch that has ended, other than by a cancel.
type attempt struct {
	address        git.Address
	isQuiet        bool
	started, ended time.Time
	err            error
}

// inTurn runs fetch once no other is running. The user's own does not wait for a quiet
// one, which may hang unseen, but stops it with [errGaveWay].
func (f *fetcher) inTurn(ctx context.Context, isQuiet bool, fetch func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	own := &runningFetch{isQuiet: isQuiet, stop: stop, ended: make(chan struct{})}
	for {
		other, isAdmitted := f.admit(own)
		if isAdmitted {
			defer f.leave(own)
			if other != nil {
				other.stop(errGaveWay)
				<-other.ended
			}
			return fetch(ctx)
		}
		select {
		case <-other.ended:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// admit also returns the fetch that was running, if any.
func (f *fetcher) admit(own *runningFetch) (other *runningFetch, isAdmitted bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	other = f.running
	if other != nil && (own.isQuiet || !other.isQuiet) {
		return other, false
	}
	f.running = own
	return other, true
}

func (f *fetcher) leave(own *runningFetch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.running == own {
		f.running = nil
	}
	close(own.ended)
}

func (f *fetcher) record(ended attempt) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last = ended
}

// lastAt returns the last attempt, unless the remote has had its address changed since.
func (f *fetcher) lastAt(address git.Address) attempt {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last.address != address {
		return attempt{}
	}
	return f.last
}

// forgetFailure is for when the server has been reached in some other way.
func (f *fetcher) forgetFailure() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last.err != nil {
		f.last = attempt{}
	}
}
