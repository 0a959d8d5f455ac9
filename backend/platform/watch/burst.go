package watch

import (
	"maps"
	"sync"
	"time"
)

// A burst is due once it has paused for quietTime, and at least every maxDelay while it lasts.
const (
	quietTime = 40 * time.Millisecond
	maxDelay  = 500 * time.Millisecond
)

// burst gathers the events since the last report. It is safe for concurrent use.
type burst struct {
	// due fires when the news is to be taken.
	due *time.Timer

	mu      sync.Mutex
	scope   scope
	news    news
	started time.Time
}

// news is what a burst comes to.
type news struct {
	change Change
	// reshaped is set if there may be new folders, and stale if others may be ignored now.
	reshaped, stale bool
	// ended is set if the source must be opened again.
	ended bool
}

// newBurst is due at once, for whatever happened before it.
func newBurst() *burst {
	return &burst{due: time.NewTimer(0), news: news{change: anything, reshaped: true}}
}

// add is a [reporter].
func (b *burst) add(e event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case e.kind == ended, e.kind == moved && e.path == b.scope.root:
		b.news.ended = true
	case e.kind == aged:
		b.news.stale = true
	case e.kind == overflowed:
		b.news.change = anything
		b.news.reshaped = true
	default:
		change := b.scope.changeOf(e)
		if change == (Change{}) {
			return
		}
		if b.scope.isNewToGit(e) {
			change = anything
		}
		b.news.change = b.news.change.followedBy(change)
		b.news.reshaped = b.news.reshaped || reshapes(e)
		b.news.stale = b.news.stale || affectsIgnored(e)
	}

	if b.started.IsZero() {
		b.started = time.Now()
	}
	b.due.Reset(min(quietTime, maxDelay-time.Since(b.started)))
}

// take ends the burst, and begins the next.
func (b *burst) take() news {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.news
	b.news = news{}
	b.started = time.Time{}
	b.due.Stop()
	return taken
}

// setScope reports whether the ignored folders have changed.
func (b *burst) setScope(s scope) (ignoresOthers bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ignoresOthers = !maps.Equal(b.scope.ignored, s.ignored)
	b.scope = s
	return ignoresOthers
}
