package app

import (
	"context"
	"sync"

	"belay/backend/git"
	"belay/backend/workspace"
)

// Call comes with every request from the frontend, since Wails gives a bound
// method no context.
type Call struct {
	// ID is chosen by the frontend, which can then cancel the call.
	ID string `json:"id"`
	// Repository keeps a late call from landing in a repository opened since.
	Repository string `json:"repository"`
	// Worktree, if set, is the folder of the worktree that it is about, in place of the
	// open one. Only [inWorktree] reads it.
	Worktree git.Path `json:"worktree,omitempty"`
}

// Calls lets the frontend cancel its calls.
type Calls struct{ window *window }

// Cancel stops a call, if it is still running.
func (c *Calls) Cancel(id string) {
	if cancel, running := c.window.calls.cancels.Load(id); running {
		cancel.(context.CancelFunc)()
	}
}

// calls tracks the calls under way.
type calls struct {
	cancels sync.Map
	// running is held for reading by each call.
	running sync.RWMutex
}

func (c *calls) start(id string) (ctx context.Context, done func()) {
	c.running.RLock()
	ctx, cancel := context.WithCancel(context.Background())
	c.cancels.Store(id, cancel)
	return ctx, func() {
		c.cancels.Delete(id)
		cancel()
		c.running.RUnlock()
	}
}

// cancelAll returns once every call has, and lets no other start.
func (c *calls) cancelAll() {
	for _, cancel := range c.cancels.Range {
		cancel.(context.CancelFunc)()
	}
	c.running.Lock()
}

// within runs a call in the repository that it names.
func within[T any](w *window, call Call, run func(context.Context, *session) (T, error)) (T, error) {
	ctx, done := w.calls.start(call.ID)
	defer done()
	s := w.current.Load()
	if s == nil || s.id != call.Repository {
		return *new(T), ErrClosed
	}
	return run(ctx, s)
}

// doWithin is [within] for a call that has no result.
func doWithin(w *window, call Call, run func(context.Context, *session) error) error {
	_, err := within(w, call, func(ctx context.Context, s *session) (struct{}, error) { return struct{}{}, run(ctx, s) })
	return err
}

// inWorktree is [within] for a call that may be about any of the repository's worktrees.
func inWorktree[T any](w *window, call Call, run func(context.Context, *workspace.Workspace) (T, error)) (T, error) {
	return within(w, call, func(ctx context.Context, s *session) (T, error) {
		space, err := s.Sibling(ctx, call.Worktree)
		if err != nil {
			return *new(T), err
		}
		return run(ctx, space)
	})
}
