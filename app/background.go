package app

import (
	"context"
	"log/slog"
	"time"

	"belay/backend/platform/watch"
	"belay/backend/workspace"
)

const (
	// The first look at whether a fetch is due waits until the window has settled.
	firstFetchCheck    = 3 * time.Second
	fetchCheckInterval = 20 * time.Second
)

// startBackgroundWork watches, fetches and saves for a session, until stop is called.
func (w *window) startBackgroundWork(s *session) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go w.follow(ctx, s)
	go w.fetchInBackground(ctx, s)
	stopSaving := w.supervisor.Start(s.saver)
	return func() {
		cancel()
		stopSaving()
	}
}

// awaitFirstFrame leaves the processor to the first frame, unless that is slow to come.
func (w *window) awaitFirstFrame(ctx context.Context) {
	select {
	case <-w.shown.Done():
	case <-time.After(2 * time.Second):
	case <-ctx.Done():
	}
}

// follow tells the frontend of each change to the repository, until ctx is done.
func (w *window) follow(ctx context.Context, s *session) {
	select {
	case <-w.shown.Done(): // its first report then covers what was read ahead
	case <-ctx.Done():
		return
	}
	watch.Run(ctx, s.Points.Watched(), func(change watch.Change) {
		if w.leaveIfGone(s) {
			return
		}
		if err := s.CatchUp(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("cannot bring the journal up to date", "error", err)
		}
		w.announce(s, change)
	})
}

// fetchInBackground fetches now and then, if the user wants that.
func (w *window) fetchInBackground(ctx context.Context, s *session) {
	var fetched time.Time
	for wait := firstFetchCheck; ; wait = fetchCheckInterval {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		loaded, _ := w.home.Settings().Load() // the status bar names a problem
		if loaded.Fetch.Background && time.Since(fetched) >= time.Duration(loaded.Fetch.Minutes)*time.Minute {
			_ = s.Network.FetchQuietly(ctx, workspace.AllRemotes) // the status bar shows a failure
			fetched = time.Now()
			w.announce(s, watch.Change{Refs: true})
		}
	}
}
