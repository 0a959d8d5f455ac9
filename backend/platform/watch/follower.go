package watch

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"belay/backend/git"
	"belay/backend/platform/beat"
)

const (
	// pollInterval applies when the system cannot deliver events.
	pollInterval = 2 * time.Second
	// retryInterval is how long polling lasts before the system is asked again. It is long,
	// because a try can take all the watches that other programs have left.
	retryInterval = 5 * time.Minute
	// rootCheckInterval is how often the root is compared with the folder that is watched.
	// No event tells that one of its parents was renamed, or on Windows that it was itself.
	rootCheckInterval = 5 * time.Second
	// scopeLifetime is for the user's global ignore rules, which lie outside all that is watched.
	scopeLifetime = 5 * time.Minute
)

// errEnded means that a source which had been working must be opened again.
var errEnded = errors.New("the watched folder has gone")

// follower keeps one worktree watched, by events if it can, and else by polling.
type follower struct {
	tree    Worktree
	open    func(reporter) (source, error)
	publish func(Change)
}

func (f follower) run(ctx context.Context) {
	for ctx.Err() == nil {
		err := f.listen(ctx)
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, errEnded):
			sleep(ctx, maxDelay) // Windows frees a deleted folder's name only once nobody watches it
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, git.ErrFolderMissing), errors.Is(err, git.ErrNotARepository):
			f.publish(anything) // its folder may be back
			sleep(ctx, pollInterval)
		default:
			slog.Warn("cannot watch for changes; polling instead", "error", err)
			f.poll(ctx, retryInterval)
		}
	}
}

// listen returns only with the reason why it cannot go on.
func (f follower) listen(ctx context.Context) error {
	root, err := identify(f.tree.Root())
	if err != nil {
		return err
	}
	pending := newBurst()
	events, err := f.open(pending.add)
	if err != nil {
		return err
	}
	defer events.close()

	rootCheck := beat.After(rootCheckInterval)
	scopeChecks := time.Tick(scopeLifetime)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-scopeChecks:
			pending.add(event{kind: aged})
		case <-rootCheck:
			rootCheck = beat.After(rootCheckInterval)
			if now, err := identify(f.tree.Root()); err != nil || !os.SameFile(root, now) {
				return errEnded
			}
		case <-pending.due.C:
			if err := f.report(ctx, pending, events); err != nil {
				return err
			}
		}
	}
}

// report covers new folders first, so that a listener who then looks misses nothing.
func (f follower) report(ctx context.Context, pending *burst, events source) error {
	taken := pending.take()
	if taken.ended {
		return errEnded
	}
	if taken.reshaped || taken.stale {
		current, err := readScope(ctx, f.tree)
		if err != nil {
			return err
		}
		if pending.setScope(current) {
			taken.reshaped = true
			taken.change.Own = true
		}
		if taken.reshaped {
			if err := events.cover(current); err != nil {
				return err
			}
		}
	}
	if taken.change != (Change{}) {
		f.publish(taken.change)
	}
	return nil
}

func (f follower) poll(ctx context.Context, duration time.Duration) {
	for end := time.Now().Add(duration); ctx.Err() == nil && time.Now().Before(end); {
		f.publish(anything.followedBy(Change{Polled: true}))
		sleep(ctx, pollInterval)
	}
}

// identify opens the folder, since on Windows the result of [os.Stat] goes by the path
// until it is first compared.
func identify(path string) (fs.FileInfo, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Stat()
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}
