package app

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/workspace"
)

// guards save recovery points for the open repository, and for the listed ones that
// the user has marked.
type guards struct {
	window  *window
	running sync.WaitGroup

	mu     sync.Mutex
	marked map[git.Path]*markedGuard
}

type markedGuard struct {
	// guard is nil while the repository cannot be opened.
	guard atomic.Pointer[protect.Saver]
	stop  context.CancelFunc
}

// follow makes the guards match the list.
func (g *guards) follow(list settings.Repositories) {
	g.mu.Lock()
	defer g.mu.Unlock()
	old := g.marked
	g.marked = map[git.Path]*markedGuard{}
	for _, known := range list.Recent {
		if known.Protected {
			if g.marked[known.Path] = old[known.Path]; old[known.Path] == nil {
				g.marked[known.Path] = g.mark(string(known.Path))
			}
			delete(old, known.Path)
		}
	}
	for _, unmarked := range old {
		unmarked.stop()
	}
}

// mark waits for a folder that is not there, as on a disk that is not plugged in.
func (g *guards) mark(path string) *markedGuard {
	ctx, stop := context.WithCancel(context.Background())
	marked := &markedGuard{stop: stop}
	g.running.Go(func() {
		g.window.awaitFirstFrame(ctx)
		for ctx.Err() == nil {
			if space, err := workspace.Open(ctx, path, workspace.Options{}); err == nil {
				marked.guard.Store(space.Saver(g.window.home.Settings(), func() {}))
				marked.guard.Load().Run(ctx)
				space.Close()
			}
			select {
			case <-time.After(roundInterval):
			case <-ctx.Done():
			}
		}
	})
	return marked
}

// isWorking reports whether a marked repository's points are being saved.
func (g *guards) isWorking(path git.Path) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if marked := g.marked[path]; marked != nil && marked.guard.Load() != nil {
		return marked.guard.Load().Status().Problem == nil
	}
	return false
}

// close returns once the last edits are saved.
func (g *guards) close() {
	g.follow(settings.Repositories{})
	g.running.Wait()
}
