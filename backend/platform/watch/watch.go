// Package watch notices when a worktree or its repository changes.
package watch

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"belay/backend/git"
)

const (
	// A burst of events is reported once it pauses for quietTime, and at least
	// every maxDelay while it lasts.
	quietTime = 40 * time.Millisecond
	maxDelay  = 500 * time.Millisecond
	// pollInterval applies when the system cannot deliver events.
	pollInterval = 2 * time.Second
)

// Change says what may have changed.
type Change struct {
	// Own is set if this worktree's files, index or HEAD may have.
	Own bool `json:"own"`
	// Refs is set if HEAD, a branch, a tag, the worktrees or the journal may have.
	Refs bool `json:"refs"`
	// Points is set if the recovery points may have.
	Points bool `json:"points"`
	// Polled is set if the system cannot tell of changes, so this is only a guess.
	Polled bool `json:"-"`
}

var anything = Change{Own: true, Refs: true, Points: true}

// Run calls notify after each burst of changes, until ctx is done. It also calls
// it once it is watching, for whatever happened before.
func Run(ctx context.Context, repo *git.Repository, notify func(Change)) {
	err := follow(ctx, repo, notify)
	if err == nil || ctx.Err() != nil {
		return
	}
	if !errors.Is(err, git.ErrFolderMissing) {
		slog.Warn("cannot watch for changes; polling instead", "error", err)
	}
	poll(ctx, notify)
}

func poll(ctx context.Context, notify func(Change)) {
	guess := anything
	guess.Polled = true
	ticks := time.Tick(pollInterval)
	for {
		notify(guess)
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func follow(ctx context.Context, repo *git.Repository, notify func(Change)) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer events.Close()

	pending := burst{change: anything, foldersChanged: true, started: time.Now()}
	flush := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-events.Events:
			if pending.add(repo, event) {
				flush.Reset(min(quietTime, maxDelay-time.Since(pending.started)))
			}
		case err := <-events.Errors:
			slog.Warn("events were dropped, so anything may have changed", "error", err)
			pending.change = anything
			pending.foldersChanged = true
			flush.Reset(quietTime)
		case <-flush.C:
			if pending.foldersChanged {
				if err := watchFolders(ctx, repo, events); err != nil {
					return err
				}
			}
			notify(pending.change)
			pending = burst{}
		}
	}
}

// burst is the events since the last report.
type burst struct {
	change         Change
	foldersChanged bool
	started        time.Time
}

// add reports whether the event matters.
func (b *burst) add(repo *git.Repository, event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	inner, isGits := strings.CutPrefix(filepath.ToSlash(event.Name), filepath.ToSlash(repo.CommonDir())+"/")
	switch {
	case !isGits:
		b.change.Own = true
	case strings.HasSuffix(name, ".lock"), event.Op == fsnotify.Chmod:
		return false // git writes under a lock's name and then renames, which is the event to wait for
	case strings.HasPrefix(inner, "belay") && !strings.HasPrefix(inner, "belay/journal"):
		b.change.Points = true
	default:
		folder := filepath.Dir(event.Name)
		if folder == repo.GitDir() || folder == filepath.Join(repo.GitDir(), "reftable") || name == "exclude" {
			b.change.Own = true
		}
		if !strings.HasPrefix(name, "index") {
			b.change.Refs = true
		}
	}
	decidesWhatIsWatched := name == ".gitignore" || name == ".git" || name == "exclude"
	if decidesWhatIsWatched || event.Has(fsnotify.Create) && isFolder(event.Name) {
		b.foldersChanged = true
	}
	if b.started.IsZero() {
		b.started = time.Now()
	}
	return true
}
