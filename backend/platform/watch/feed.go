package watch

import (
	"context"
	"sync"
)

// feeds is shared by the whole process, as the system's limit on watches is.
var feeds = registry{feeds: map[feedKey]*feed{}}

// registry has one feed for each worktree that has a listener.
type registry struct {
	mu    sync.Mutex
	feeds map[feedKey]*feed
}

type feedKey struct{ root, gitDir string }

// join starts to watch a worktree, unless that is watched already. The last listener's
// leave returns once the system has let go of the folders.
func (r *registry) join(tree Worktree) (changes <-chan Change, leave func()) {
	key := feedKey{root: tree.Root(), gitDir: tree.GitDir()}
	r.mu.Lock()
	defer r.mu.Unlock()
	joined := r.feeds[key]
	if joined == nil {
		joined = startFeed(tree)
		r.feeds[key] = joined
	}
	box := joined.addListener()

	return box, func() {
		r.mu.Lock()
		wasLast := joined.removeListener(box)
		if wasLast {
			delete(r.feeds, key)
		}
		r.mu.Unlock()
		if wasLast {
			joined.stop()
		}
	}
}

// feed passes one worktree's changes on to its listeners.
type feed struct {
	stop func()

	mu        sync.Mutex
	listeners map[mailbox]bool
	// greeting is a new listener's first change. It is zero until the watch has begun.
	greeting Change
}

func startFeed(tree Worktree) *feed {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	f := &feed{listeners: map[mailbox]bool{}}
	f.stop = func() {
		cancel()
		running.Wait()
	}
	running.Go(func() { follower{tree: tree, open: openSource, publish: f.publish}.run(ctx) })
	return f
}

func (f *feed) publish(change Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.greeting = anything.followedBy(change)
	for box := range f.listeners {
		box.put(change)
	}
}

func (f *feed) addListener() mailbox {
	f.mu.Lock()
	defer f.mu.Unlock()
	box := make(mailbox, 1)
	f.listeners[box] = true
	if f.greeting != (Change{}) {
		box.put(f.greeting)
	}
	return box
}

func (f *feed) removeListener(box mailbox) (wasLast bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.listeners, box)
	return len(f.listeners) == 0
}

// mailbox holds the one change that a listener has not yet taken.
type mailbox chan Change

// put never blocks, as long as only one goroutine calls it at a time.
func (m mailbox) put(change Change) {
	select {
	case untaken := <-m:
		change = untaken.followedBy(change)
	default:
	}
	m <- change
}
