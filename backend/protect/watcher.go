package protect

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/watch"
	"belay/backend/recovery"
)

// watcher is the state of a saver that works. One goroutine owns it.
type watcher struct {
	// anchor is the worktree through which the others are listed, and in which a
	// change to only the refs is saved.
	anchor     *git.Repository
	worktrees  map[string]*worktree
	events     chan event
	background *sync.WaitGroup

	// listAt is when to list the worktrees again, and refs when to save the refs.
	listAt  time.Time
	listErr error
	refs    delay
}

type worktree struct {
	git.Worktree
	folder fs.FileInfo
	store  *recovery.Store
	stop   context.CancelFunc
	edits  delay

	isSaved, isPolled bool
	failures          int
	err               error
}

type event struct {
	*worktree
	watch.Change
}

func (w *watcher) note(e event) {
	now := time.Now()
	e.isPolled = e.Polled
	if e.Own {
		e.edits.extend(now)
	}
	if e.Refs {
		w.refs.extend(now)
		w.listAt = earliest(w.listAt, now.Add(quietTime))
	}
}

func (w *watcher) nextDue() time.Time {
	next := earliest(w.listAt, w.refs.due)
	for _, tree := range w.worktrees {
		next = earliest(next, tree.edits.due)
	}
	return next
}

func (w *watcher) work(ctx context.Context) {
	if !time.Now().Before(w.listAt) {
		w.listErr = w.list(ctx)
		w.listAt = time.Now().Add(listInterval)
	}
	w.saveThose(ctx, delay.isDue)
}

func (w *watcher) saveThose(ctx context.Context, isWanted func(delay) bool) {
	for _, tree := range w.worktrees {
		if isWanted(tree.edits) {
			w.save(ctx, tree)
		}
	}
	if !isWanted(w.refs) {
		return
	}
	w.refs = delay{}
	anchor := w.worktrees[w.anchor.WorktreeID()]
	if anchor != nil && !anchor.Missing && !anchor.edits.isWaiting() {
		w.save(ctx, anchor)
	}
}

// save tries again soon after a failure. Most are races with a git command.
func (w *watcher) save(ctx context.Context, tree *worktree) {
	tree.edits = delay{}
	if tree.ID() == w.anchor.WorktreeID() {
		w.refs = delay{} // this point has them
	}
	tree.err = w.savePoint(ctx, tree)
	if tree.err == nil {
		tree.isSaved = true
		tree.failures = 0
		return
	}
	tree.failures++
	tree.edits.due = time.Now().Add(min(time.Duration(tree.failures)*quietTime, listInterval))
	w.listAt = time.Now() // its folder may have gone
}

// savePoint leaves a repository that was moved or deleted alone. The store would make
// its folders again, and they would be in the way of moving it back or cloning it afresh.
func (w *watcher) savePoint(ctx context.Context, tree *worktree) error {
	if _, err := os.Stat(w.anchor.CommonDir()); errors.Is(err, fs.ErrNotExist) {
		return git.ErrFolderMissing.With("path", tree.Path)
	}
	_, err := tree.store.SaveAutomatically(ctx)
	return err
}

// flush saves what is still waiting, although ctx is done. It looks at the refs in any
// case, since the event of a change to them may not have arrived.
func (w *watcher) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxDelay)
	defer cancel()
	w.refs.extend(time.Now())
	w.saveThose(ctx, delay.isWaiting)
}

// list starts on each new worktree, and records the loss of each that has gone.
func (w *watcher) list(ctx context.Context) error {
	listed, err := w.anchor.Worktrees(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(listed, func(tree git.Worktree) bool { return !tree.Missing }); i >= 0 {
		w.anchor = w.anchor.Sibling(listed[i])
	}
	var gone []string
	for id, tree := range w.worktrees {
		if !slices.ContainsFunc(listed, tree.isStill) {
			tree.stop()
			delete(w.worktrees, id)
			gone = append(gone, id)
		}
	}
	for _, tree := range listed {
		if w.worktrees[tree.ID()] != nil {
			continue
		}
		w.worktrees[tree.ID()] = w.follow(ctx, tree)
		if tree.Missing {
			gone = append(gone, tree.ID())
		}
	}
	for _, id := range gone {
		err = errors.Join(err, recovery.NewStore(w.anchor).NoticeVanished(ctx, id))
	}
	return err
}

// isStill compares the folders too: one that was deleted and made again has lost
// its watches.
func (tree *worktree) isStill(listed git.Worktree) bool {
	folder, _ := os.Stat(string(listed.Path)) // nil is the same as no other
	return listed.GitDir == tree.GitDir && listed.Path == tree.Path && listed.Missing == tree.Missing &&
		(listed.Missing || os.SameFile(folder, tree.folder))
}

func (w *watcher) follow(ctx context.Context, listed git.Worktree) *worktree {
	repo := w.anchor.Sibling(listed)
	ctx, stop := context.WithCancel(ctx)
	tree := &worktree{Worktree: listed, store: recovery.NewStore(repo), stop: stop}
	if listed.Missing {
		return tree
	}
	tree.folder, _ = os.Stat(repo.Root()) // without it, the next listing starts afresh
	w.background.Go(func() {
		watch.Run(ctx, repo, func(change watch.Change) {
			select {
			case w.events <- event{tree, change}:
			case <-ctx.Done():
			}
		})
	})
	return tree
}

func (w *watcher) status() Status {
	status := Status{Problem: fault.From(w.listErr)}
	isStarting := false
	for _, id := range slices.Sorted(maps.Keys(w.worktrees)) {
		tree := w.worktrees[id]
		switch {
		case tree.Missing:
		case tree.failures > 1:
			status.Problem = fault.From(tree.err)
		case tree.isSaved:
			status.Worktrees++
			status.Polling = status.Polling || tree.isPolled
		default:
			isStarting = true
		}
	}
	if isStarting {
		status.Worktrees = 0
	}
	return status
}
