package protect

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"time"

	"belay/backend/git"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
)

// followUps does, in the background, all that follows a save and must not hold up the next.
type followUps struct {
	saver *Saver
	wake  chan struct{}
	// results has whether the mirror could be updated, each time that it was tried.
	results chan error

	mu   sync.Mutex
	jobs map[string]func(context.Context) error
	// project is the repository's, as last seen.
	project *mirror.Project

	// Losses from before since, and those that are told, raise no alarm.
	since  time.Time
	isTold map[recovery.ID]bool
}

func newFollowUps(saver *Saver) *followUps {
	return &followUps{
		saver:   saver,
		wake:    make(chan struct{}, 1),
		results: make(chan error),
		jobs:    map[string]func(context.Context) error{},
		since:   time.Now(),
		isTold:  map[recovery.ID]bool{},
	}
}

// add replaces a job of the same name that still waits.
func (f *followUps) add(name string, job func(context.Context) error) {
	f.mu.Lock()
	f.jobs[name] = job
	f.mu.Unlock()
	f.lookForLosses()
}

// lookForLosses is also for those that another process has recorded.
func (f *followUps) lookForLosses() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *followUps) run(ctx context.Context) {
	for {
		select {
		case <-f.wake:
		case <-ctx.Done():
			return
		}
		hasRun, err := f.runJobs(ctx)
		f.raiseAlarms()
		if !hasRun {
			continue
		}
		select {
		case f.results <- err:
		case <-ctx.Done():
		}
	}
}

// runJobs returns only the mirror's error. A job that is cut short waits again.
func (f *followUps) runJobs(ctx context.Context) (hasRun bool, mirrorErr error) {
	f.mu.Lock()
	jobs := maps.Clone(f.jobs)
	clear(f.jobs)
	f.mu.Unlock()

	for name, job := range jobs {
		switch err := job(ctx); {
		case ctx.Err() != nil:
			f.add(name, job)
		case errors.Is(err, recovery.ErrNotMirrored):
			mirrorErr = err
		case err != nil:
			slog.Warn("cannot follow up on a recovery point", "error", err)
		}
	}
	if project, isKept := f.saver.Points.Mirror.Project(); isKept {
		f.mu.Lock()
		f.project = &project
		f.mu.Unlock()
	}
	return len(jobs) > 0, mirrorErr
}

func (f *followUps) raiseAlarms() {
	if f.saver.OnAlarm == nil {
		return
	}
	for _, moment := range f.saver.Points.Timeline.Coverage().Losses {
		if moment.Loss.During == nil && moment.Time.After(f.since) && !f.isTold[moment.ID] {
			f.isTold[moment.ID] = true
			f.saver.OnAlarm(Alarm{Project: git.Path(f.saver.repo().Root()), Loss: &moment})
		}
	}
}

// noticeDeletion is for a repository that is no longer in its place.
func (f *followUps) noticeDeletion(ctx context.Context) {
	f.mu.Lock()
	known := f.project
	f.mu.Unlock()
	if known == nil {
		return
	}
	projects := f.saver.Points.Mirror.Projects()
	project, err := projects.Read(known.ID())
	if err != nil || !project.IsMissing() {
		return // it has been forgotten, or saved in its new place
	}
	if err := projects.NoteDeletion(ctx, project.ID(), nil); err != nil {
		slog.Warn("cannot record that a project has gone", "error", err)
	}
	if f.saver.OnAlarm != nil {
		f.saver.OnAlarm(Alarm{Project: project.Path})
	}
}
