package app

import (
	"context"
	"log/slog"
	"time"

	"belay/backend/watch"
	"belay/backend/workspace"
)

const (
	// The first round waits until the window has settled.
	firstRound    = 3 * time.Second
	roundInterval = 20 * time.Second
)

// serve does a session's background work. That waits a moment for the first rows, so
// as not to take their processor.
func (d *desk) serve(ctx context.Context, s *session) {
	select {
	case <-s.shown:
	case <-time.After(time.Second):
	case <-ctx.Done():
		return
	}
	go d.follow(ctx, s)
	go d.fetchInBackground(ctx, s)
	s.guard.Run(ctx)
}

// follow tells the frontend of each change to the repository, until ctx is done.
func (d *desk) follow(ctx context.Context, s *session) {
	watch.Run(ctx, s.Repo, func(change watch.Change) {
		if err := s.CatchUp(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("cannot bring the journal up to date", "error", err)
		}
		d.announce(s, change)
	})
}

// fetchInBackground fetches now and then, if the user wants that.
func (d *desk) fetchInBackground(ctx context.Context, s *session) {
	var fetched time.Time
	for wait := firstRound; ; wait = roundInterval {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		loaded, _ := d.home.Settings().Load() // the status bar names a problem
		if loaded.Fetch.Background && time.Since(fetched) >= time.Duration(loaded.Fetch.Minutes)*time.Minute {
			_ = s.Network.FetchQuietly(ctx, workspace.AllRemotes) // the status bar shows a failure
			fetched = time.Now()
			d.announce(s, watch.Change{Refs: true})
		}
	}
}
