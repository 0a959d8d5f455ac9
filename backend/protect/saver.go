package protect

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery"
)

const (
	// A worktree is saved once it has been quiet for quietTime, and at least every
	// maxDelay while it is not.
	quietTime = 600 * time.Millisecond
	maxDelay  = 2500 * time.Millisecond
	// lookInterval is how often what no event announces is looked for.
	lookInterval = 3 * time.Second
	// retryInterval is how often a saver that does not work tries to.
	retryInterval = time.Second
)

// Saver watches over one repository. Of all the savers that one has, in any
// process, a lock lets one work while the others stand by to take over.
type Saver struct {
	// Points is the store of one of its worktrees.
	Points *recovery.Store
	// OnStatus is called when [Saver.Status] has changed.
	OnStatus func()
	// OnAlarm, if set, is called once for each loss outside Belay, by the saver that works.
	OnAlarm func(Alarm)
	// Upkeep is called every minute, in the background.
	Upkeep func(context.Context)

	status atomic.Pointer[Status]
}

func (s *Saver) repo() *git.Repository { return s.Points.Worktree() }

// Run returns when ctx is done, once the edits that were waiting are saved. If the repository
// is moved or deleted, it lets go of that, and waits for one to be in its place.
func (s *Saver) Run(ctx context.Context) {
	other := &standby{saver: s}
	defer other.stop()
	// The first try may make the store's folder. Later ones leave `rm -rf` time to finish.
	for mayCreate := true; ctx.Err() == nil; {
		lock := flock.New(filepath.Join(recovery.Dir(s.repo()), "watch.lock"))
		isLocked, err := s.tryLock(lock, mayCreate)
		mayCreate = err != nil && git.IsGitDir(s.repo().CommonDir())
		switch {
		case isLocked:
			other.stop()
			s.work(ctx, disk.Identify(lock.Path()))
		case err != nil:
			other.stop()
			s.set(Status{Problem: fault.From(err)})
		default:
			other.look(ctx)
		}
		_ = lock.Close()
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
		}
	}
}

func (s *Saver) tryLock(lock *flock.Flock, mayCreate bool) (bool, error) {
	folder := filepath.Dir(lock.Path())
	if _, err := os.Stat(folder); !git.IsGitDir(s.repo().CommonDir()) || err != nil && !mayCreate {
		return false, s.missing()
	}
	if err := alter.MakeFolder(folder); err != nil {
		return false, err
	}
	return lock.TryLock()
}

func (s *Saver) missing() error { return git.ErrFolderMissing.With("path", s.repo().CommonDir()) }

// work returns early once the lock is no longer that of the repository at the saver's path.
func (s *Saver) work(ctx context.Context, lock disk.Identity) {
	s.set(Status{})
	report{}.write(s.repo())

	var background sync.WaitGroup
	defer background.Wait()
	working, stop := context.WithCancel(ctx)
	defer stop()
	w := newWatcher(s.Points, &background)
	w.followUps = newFollowUps(s)
	background.Go(func() { w.followUps.run(working) })
	background.Go(func() { s.keepUp(working) })

	isInPlace := func() bool { return lock.IsInPlace() && git.IsGitDir(s.repo().CommonDir()) }
	next := time.NewTimer(0)
	for {
		select {
		case e := <-w.events:
			w.note(e)
		case w.mirrorErr = <-w.followUps.results:
			w.hasNews = true
		case <-next.C:
			if !isInPlace() {
				s.set(Status{Problem: fault.From(s.missing())})
				w.followUps.noticeDeletion(ctx)
				return
			}
			w.work(working)
		case <-ctx.Done():
			if isInPlace() {
				w.flush(ctx)
			} else {
				w.followUps.noticeDeletion(context.WithoutCancel(ctx))
			}
			return
		}
		if ctx.Err() == nil {
			s.set(w.status())
			w.tellOthers()
		}
		next.Reset(time.Until(w.nextDue()))
	}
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
