package protect

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/settings"
)

// reopenInterval is how often a marked repository that cannot be opened is tried again.
const reopenInterval = 5 * time.Second

// Host is what a [Supervisor] needs of the process that it runs in.
type Host interface {
	// AwaitStartup returns once background work may begin, or ctx is done.
	AwaitStartup(ctx context.Context)
	// OpenSaver prepares the saver of the repository that holds path. release is
	// called once that saver is no longer used.
	OpenSaver(ctx context.Context, path git.Path) (saver *Saver, release func(), err error)
}

// Supervisor runs the savers of one process: one for each repository on the user's
// list that is not switched off, and any that it is handed. Two may serve the same
// repository, since a [Saver] waits while another works. It is safe for concurrent use.
type Supervisor struct {
	host           Host
	reopenInterval time.Duration

	// lifetime is done once Close has been called.
	lifetime context.Context
	end      context.CancelFunc
	running  sync.WaitGroup

	// mu guards marked, and keeps a saver from starting while Close waits.
	mu     sync.Mutex
	marked map[git.Path]*markedRepository
}

type markedRepository struct {
	// saver is nil until the repository has been opened.
	saver atomic.Pointer[Saver]
	// isTried is set once an attempt to open it has ended.
	isTried atomic.Bool
	stop    context.CancelFunc
}

// NewSupervisor returns one that runs nothing yet. The caller must close it.
func NewSupervisor(host Host) *Supervisor {
	lifetime, end := context.WithCancel(context.Background())
	return &Supervisor{
		host:           host,
		reopenInterval: reopenInterval,
		lifetime:       lifetime,
		end:            end,
		marked:         map[git.Path]*markedRepository{},
	}
}

// Start runs the saver of a repository that the caller has open, until stop is
// called. The saver then finishes in the background.
func (s *Supervisor) Start(saver *Saver) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spawn(saver.Run)
}

// Follow starts a saver for each repository that the list marks as protected, and
// stops those that it no longer marks. One that stays marked is not disturbed.
func (s *Supervisor) Follow(list settings.Repositories) {
	wanted := git.PathSet{}
	for _, repository := range list.Recent {
		path := repository.Path
		if repository.Main != "" && !hasGitDir(path) && list.Find(repository.Main).IsProtected() {
			path = repository.Main // the repository outlives the worktree that it was opened through
		}
		if repository.IsProtected() {
			wanted[path] = true
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for path, marked := range s.marked {
		if !wanted[path] {
			marked.stop()
			delete(s.marked, path)
		}
	}
	for path := range wanted {
		if s.marked[path] == nil {
			marked := new(markedRepository)
			marked.stop = s.spawn(func(ctx context.Context) { s.protect(ctx, path, marked) })
			s.marked[path] = marked
		}
	}
}

// IsSaving reports whether the points of a marked repository are being saved, by
// this process or by another.
func (s *Supervisor) IsSaving(path git.Path) bool {
	s.mu.Lock()
	marked := s.marked[path]
	s.mu.Unlock()
	if marked == nil {
		return false
	}
	saver := marked.saver.Load()
	return saver != nil && saver.Status().IsSaving()
}

// HasStarted reports whether each marked repository has its first points, or a problem.
func (s *Supervisor) HasStarted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, marked := range s.marked {
		saver := marked.saver.Load()
		if saver == nil && marked.isTried.Load() {
			continue
		}
		if saver == nil || saver.Status().Worktrees == 0 && saver.Status().Problem == nil {
			return false
		}
	}
	return true
}

// Close stops every saver, and returns once the last edits are saved. None starts
// after it.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.end()
	clear(s.marked)
	s.mu.Unlock()
	s.running.Wait()
}

// spawn runs work in the background. The caller holds the lock.
func (s *Supervisor) spawn(work func(context.Context)) context.CancelFunc {
	ctx, stop := context.WithCancel(s.lifetime)
	if ctx.Err() == nil {
		s.running.Go(func() {
			s.host.AwaitStartup(ctx)
			work(ctx)
		})
	}
	return stop
}

// protect waits for a folder that is not there, as on a disk that is not plugged in.
func (s *Supervisor) protect(ctx context.Context, path git.Path, marked *markedRepository) {
	for ctx.Err() == nil {
		s.openAndRun(ctx, path, marked)
		select {
		case <-time.After(s.reopenInterval):
		case <-ctx.Done():
		}
	}
}

// openAndRun returns at once if path is not a worktree now.
func (s *Supervisor) openAndRun(ctx context.Context, path git.Path, marked *markedRepository) {
	defer marked.isTried.Store(true)
	if !hasGitDir(path) {
		return
	}
	saver, release, err := s.host.OpenSaver(ctx, path)
	if err != nil {
		return // IsSaving reports it
	}
	defer release()
	// From a folder that has lost its repository, git finds any that lies around it.
	if !disk.IsSame(saver.repo().Root(), string(path)) {
		return
	}
	marked.saver.Store(saver)
	saver.Run(ctx)
}

func hasGitDir(folder git.Path) bool {
	_, err := os.Lstat(filepath.Join(string(folder), ".git"))
	return err == nil
}
