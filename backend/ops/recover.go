package ops

import (
	"context"
	"maps"
	"slices"
	"time"

	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
)

const (
	titleRecover message.Key = "title.recover"
	titleRevive  message.Key = "title.revive"

	noteMergedBack message.Key = "note.merged_back"
	notePutBeside  message.Key = "note.put_beside"
	noteNotRevived message.Key = "note.not_revived"
)

// Recover brings back only what a loss took, and keeps all later work.
type Recover struct{ Point recovery.ID }

// Prepare implements [Operation].
func (op Recover) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	point, err := site.Points.Point(op.Point)
	if err != nil {
		return nil, err
	}
	if point.IsOfVanished() && point.Loss != nil && len(point.Loss.Files) > 0 {
		return site.revive(ctx, point)
	}
	r, err := restore.Recover(ctx, site.Points, point, site.scratch)
	if err != nil {
		return nil, err
	} else if r.IsEmpty() {
		return nil, ErrNothingToDo
	}
	p, err := site.prepareRestoration(ctx, r.Restoration)
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Run = titleRecover.With("time", point.Time.Local().Format(time.TimeOnly)), site.settling(point, p.Run)
	if p.Preview.Overwrites = without(p.Preview.Overwrites, r.Merged); len(r.Merged) > 0 {
		p.Preview.Note(about(noteMergedBack, r.Merged))
	}
	for _, path := range slices.Sorted(maps.Keys(r.Beside)) {
		p.Preview.Warn(notePutBeside.With("path", path, "name", r.Beside[path]))
	}
	return p, nil
}

// revive makes a worktree again whose folder has gone.
func (s *Site) revive(ctx context.Context, point recovery.Point) (*Prepared, error) {
	r, err := restore.Revive(ctx, s.Points, point)
	if err != nil {
		return nil, err
	}
	p, err := s.prepareRestoration(ctx, r)
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Run = titleRevive.With("path", r.Returns.Path), s.settling(point, p.Run)
	p.Preview.Note(noteNotRevived.With())
	return p, nil
}

// settling ends the notice of a point's loss, if it has one, once run has succeeded.
func (s *Site) settling(point recovery.Point, run step) step {
	if point.Loss == nil {
		return run
	}
	return inOrder(run, func(ctx context.Context, _ *write.Writer) error { return s.Points.Dismiss(ctx, point.ID) })
}
