package app

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/view/history"
)

// Launch is what the frontend starts with.
type Launch struct {
	Repository *Repository `json:"repository,omitempty"`
	// Rows and Status are present if they were read while the window was starting.
	Rows   *history.Page `json:"rows,omitempty"`
	Status *git.Status   `json:"status,omitempty"`
	// Error is why the repository on the command line is not open.
	Error *fault.Error `json:"error,omitempty"`
}

// preload is the work that git does while the window is starting.
type preload struct {
	// first opens the repository named on the command line, or else the last one.
	first func() error
	// attempt calls first once, and remembers how that went.
	attempt atomic.Pointer[func() error]

	rows   atomic.Pointer[history.Page]
	status atomic.Pointer[git.Status]
}

func (p *preload) open() error { return (*p.attempt.Load())() }

// retry makes the next open a new attempt.
func (p *preload) retry() { p.attempt.Store(new(sync.OnceValue(p.first))) }

func newRepositories(w *window, list settings.File[settings.Repositories], path string) *Repositories {
	ctx := context.Background()
	r := &Repositories{window: w, list: list}
	known, _ := list.Load() // the frontend reports a problem
	r.preload.first = func() (err error) {
		if w.workspace() != nil {
			return nil
		}
		if path != "" {
			_, err = r.open(ctx, path)
		} else if len(known.Recent) > 0 {
			_, _ = r.open(ctx, string(known.Recent[0].Path)) // the list shows one that is missing
		}
		return err
	}
	r.preload.retry()
	w.protectOthers(known)
	go r.readAhead(ctx)
	return r
}

// readAhead leaves any error for the frontend's own request to report.
func (r *Repositories) readAhead(ctx context.Context) {
	_ = r.preload.open()
	space := r.window.workspace()
	if space == nil {
		return
	}
	if rows, err := space.Histories.Of(history.AllRefs).Page(ctx, 0); err == nil {
		r.preload.rows.Store(&rows)
	}
	if status, err := space.Repo.Status(ctx); err == nil {
		r.preload.status.Store(&status)
	}
}

// Launch returns the open repository, if there is one.
func (r *Repositories) Launch() Launch {
	err := r.preload.open()
	s := r.window.current.Load()
	if s == nil {
		return Launch{Error: fault.From(err)}
	}
	launch := Launch{Repository: new(describe(s))}
	if r.window.shown.Err() == nil { // a page that is loaded again must read afresh
		launch.Rows = r.preload.rows.Load()
		launch.Status = r.preload.status.Load()
	}
	return launch
}

// Shown says that the first frame is on the screen, so background work can begin.
func (r *Repositories) Shown() {
	slog.Info("the first frame is shown")
	r.window.markShown()
}
