package protect

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/beat"
	"belay/backend/platform/disk"
	"belay/backend/platform/watch"
	"belay/backend/recovery"
)

// A save that has more to read stops after this long, so that new edits get their turn.
const longestSave = 2 * time.Second

// watcher is the state of a saver that works. One goroutine owns it.
type watcher struct {
	// anchor is the store of the worktree through which the others are listed, and in
	// which a change to only the refs is saved.
	anchor     *recovery.Store
	worktrees  map[string]*worktree
	events     chan event
	background *sync.WaitGroup
	followUps  *followUps

	// lookAt is when to see whether the worktrees are still those that are listed.
	lookAt time.Time
	// linked has the folders of the linked ones as they were then. It is nil if they must be listed.
	linked  map[string]string
	listErr error
	// refs is when to save the refs.
	refs      delay
	mirrorErr error
	// hasNews is set if the other savers are still to be told of something.
	hasNews bool
}

type worktree struct {
	git.Worktree
	folder disk.Identity
	store  *recovery.Store
	stop   context.CancelFunc
	edits  delay
	// resumeAt is when to save what its last point has left for later.
	resumeAt time.Time
	// savedAt is when its last save began.
	savedAt time.Time

	isPolled bool
	failures int
	err      error
}

type event struct {
	*worktree
	watch.Change
}

func newWatcher(anchor *recovery.Store, background *sync.WaitGroup) *watcher {
	return &watcher{anchor: anchor, worktrees: map[string]*worktree{}, events: make(chan event), background: background}
}

func (w *watcher) note(e event) {
	now := time.Now()
	e.isPolled = e.Polled
	if e.Own {
		e.edits.extend(now)
	}
	if e.Refs {
		w.refs.extend(now)
		w.lookAt = earliest(w.lookAt, now.Add(quietTime))
	}
	if e.Points {
		w.followUps.lookForLosses()
	}
}

func (w *watcher) nextDue() time.Time {
	next := earliest(w.lookAt, w.refs.due)
	for _, tree := range w.worktrees {
		next = earliest(next, earliest(tree.edits.due, tree.resumeAt))
	}
	return next
}

func (w *watcher) work(ctx context.Context) {
	if !time.Now().Before(w.lookAt) {
		if w.haveWorktreesChanged() {
			w.listErr = w.list(ctx)
			w.hasNews = true
		}
		w.lookAt = beat.Next(lookInterval)
	}
	for _, tree := range w.worktrees {
		if !tree.resumeAt.IsZero() && !time.Now().Before(tree.resumeAt) {
			tree.edits.due = tree.resumeAt
		}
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
	anchor := w.worktrees[w.anchor.Worktree().WorktreeID()]
	if anchor != nil && !anchor.Missing && !anchor.edits.isWaiting() {
		w.save(ctx, anchor)
	}
}

// save tries again soon after a failure. Most are races with a git command.
func (w *watcher) save(ctx context.Context, tree *worktree) {
	tree.edits = delay{}
	tree.resumeAt = time.Time{}
	if tree.ID() == w.anchor.Worktree().WorktreeID() {
		w.refs = delay{} // this point has them
	}
	w.hasNews = true

	began := time.Now()
	point, err := tree.store.SaveQuickly(ctx, began.Add(longestSave))
	if tree.err = err; err != nil {
		const longestWait = 10 * time.Second
		tree.failures++
		tree.edits.due = time.Now().Add(min(time.Duration(tree.failures)*quietTime, longestWait))
		w.lookAt = time.Now() // its folder may have gone
		return
	}
	tree.failures = 0
	w.followUps.add("save "+tree.ID(), tree.store.FollowUp)

	switch {
	case point.Snapshot.IsCutShort:
		tree.edits.due = time.Now().Add(quietTime / 4)
		return
	case point.Snapshot.Partial:
		tree.resumeAt = time.Now().Add(recovery.QuietTime)
	}
	tree.savedAt = began
}

// flush saves what is still waiting, although ctx is done. It looks at the refs in any
// case, since the event of a change to them may not have arrived.
func (w *watcher) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*maxDelay)
	defer cancel()
	w.refs.extend(time.Now())
	w.saveThose(ctx, delay.isWaiting)
	_, _ = w.followUps.runJobs(ctx) // the next saver tries again
}

func (w *watcher) status() Status {
	status := Status{Problem: fault.From(w.listErr), MirrorProblem: fault.From(w.mirrorErr)}
	isStarting := false
	for _, id := range slices.Sorted(maps.Keys(w.worktrees)) {
		tree := w.worktrees[id]
		switch {
		case tree.Missing:
		case tree.failures > 1:
			status.Problem = fault.From(tree.err)
		case tree.savedAt.IsZero():
			isStarting = true
		default:
			status.Worktrees++
			status.Polling = status.Polling || tree.isPolled
			// Polling only guesses at changes, and the status says that it polls.
			status.Unsaved = status.Unsaved || !tree.isPolled && (tree.edits.isWaiting() || w.refs.isWaiting())
		}
	}
	if isStarting {
		status.Worktrees = 0
	}
	return status
}

// tellOthers writes nothing for a mere event, which may be the start of `rm -rf`.
func (w *watcher) tellOthers() {
	if !w.hasNews {
		return
	}
	w.hasNews = false
	told := report{Status: w.status(), Saved: map[string]time.Time{}}
	for id, tree := range w.worktrees {
		told.Saved[id] = tree.savedAt
	}
	told.write(w.anchor.Worktree())
}
