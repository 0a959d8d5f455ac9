package protect

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/recovery"
)

const (
	// A worktree is saved once it has been quiet for quietTime, and at least every
	// maxDelay while it is not.
	quietTime = 600 * time.Millisecond
	maxDelay  = 2500 * time.Millisecond
	// listInterval is how often what no event announces is looked for.
	listInterval = 10 * time.Second
)

// Saver watches over one repository. Of all the savers that one has, in any
// process, a lock lets one work while the others wait to take over.
type Saver struct {
	Repo *git.Repository
	// OnStatus is called when [Saver.Status] may have changed.
	OnStatus func()
	// Upkeep is called every minute, in the background.
	Upkeep func(context.Context)

	status atomic.Pointer[Status]
}

// Run returns when ctx is done, once the edits that were waiting are saved.
func (s *Saver) Run(ctx context.Context) {
	lock := flock.New(filepath.Join(recovery.Dir(s.Repo), "watch.lock"))
	defer lock.Close()
	for !s.tryLock(lock) {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
	}
	s.publish(Status{})

	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { s.keepUp(ctx) })
	w := &watcher{
		anchor:     s.Repo,
		worktrees:  map[string]*worktree{},
		events:     make(chan event),
		background: &background,
	}
	next := time.NewTimer(0)
	for {
		select {
		case e := <-w.events:
			w.note(e)
		case <-next.C:
			w.work(ctx)
			if ctx.Err() == nil {
				s.publish(w.status())
			}
		case <-ctx.Done():
			w.flush(ctx)
			return
		}
		next.Reset(time.Until(w.nextDue()))
	}
}

// tryLock reports whether this saver is now the one that works. It makes no folder
// above the store's, which would bring back a repository that has gone.
func (s *Saver) tryLock(lock *flock.Flock) bool {
	err := os.Mkdir(filepath.Dir(lock.Path()), 0o700)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		s.set(Status{Problem: fault.From(err)})
		return false
	}
	isLocked, err := lock.TryLock()
	if !isLocked {
		s.set(Status{Elsewhere: err == nil, Problem: fault.From(err)})
	}
	return isLocked
}

func (s *Saver) keepUp(ctx context.Context) {
	ticks := time.Tick(time.Minute)
	for {
		select {
		case <-ticks:
			s.Upkeep(ctx)
		case <-ctx.Done():
			return
		}
	}
}
