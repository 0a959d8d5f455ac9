// Package watch notices when a worktree or its repository changes.
package watch

import (
	"context"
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

// Change says what may have changed. Files and the index always may have.
type Change struct {
	// Refs is set if HEAD, a branch, a tag or the journal may have.
	Refs bool `json:"refs"`
}

// Run calls notify after each burst of changes, until ctx is done. It also calls
// it once it is watching, for whatever happened before.
func Run(ctx context.Context, repo *git.Repository, notify func(Change)) {
	if err := follow(ctx, repo, notify); err != nil && ctx.Err() == nil {
		slog.Warn("cannot watch for changes; polling instead", "error", err)
		poll(ctx, notify)
	}
}

func poll(ctx context.Context, notify func(Change)) {
	for ticks := time.Tick(pollInterval); ; {
		notify(Change{Refs: true})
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

	pending := burst{change: Change{Refs: true}, foldersChanged: true, started: time.Now()}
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
			pending.change.Refs, pending.foldersChanged = true, true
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
	if isUnder(repo.CommonDir(), event.Name) {
		// Git writes under a lock's name and then renames, which is the event to wait for.
		if strings.HasSuffix(name, ".lock") || event.Op == fsnotify.Chmod {
			return false
		}
		b.change.Refs = b.change.Refs || !strings.HasPrefix(name, "index")
	}
	if name == ".gitignore" || name == "exclude" || event.Has(fsnotify.Create) && isFolder(event.Name) {
		b.foldersChanged = true
	}
	if b.started.IsZero() {
		b.started = time.Now()
	}
	return true
}

func isUnder(dir, path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }
