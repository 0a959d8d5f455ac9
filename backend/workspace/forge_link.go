package workspace

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"belay/backend/fault"
	"belay/backend/forge"
)

// forgeLink is a repository's way to its forge, which all its worktrees share.
type forgeLink struct {
	mu      sync.Mutex
	tracker *forge.Tracker
	at      forge.Located
	// needsToken is set once the forge has refused one, since the user may sign in again at any time.
	needsToken bool
	// read is when the list last was, and problem is why it has not been since.
	read    time.Time
	problem *fault.Error
}

// trackerAt is nil unless the link is to this place.
func (l *forgeLink) trackerAt(at forge.Located) (_ *forge.Tracker, needsToken bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !reflect.DeepEqual(l.at, at) {
		l.at = at
		l.tracker = nil
		l.read = time.Time{}
		l.problem = nil
	}
	return l.tracker, l.needsToken
}

// open returns the tracker that the link has by then, since another caller may have been quicker.
func (l *forgeLink) open(at forge.Located, server forge.Forge) *forge.Tracker {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.tracker == nil:
		l.tracker = forge.NewTracker(server, at.Place)
	case l.needsToken:
		l.tracker.Use(server)
	}
	l.needsToken = false
	return l.tracker
}

func (l *forgeLink) forgetToken() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.needsToken = true
}

func (l *forgeLink) record(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case errors.Is(err, context.Canceled):
		return
	case err == nil:
		l.read = time.Now()
	case errors.Is(err, forge.ErrBadToken), errors.Is(err, forge.ErrForbidden), errors.Is(err, forge.ErrNotFound):
		l.needsToken = true
	}
	l.problem = fault.From(err)
}

func (l *forgeLink) last() (tracker *forge.Tracker, read time.Time, problem *fault.Error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tracker, l.read, l.problem
}
