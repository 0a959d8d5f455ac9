package ops

import (
	"context"
	"time"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
)

const (
	titleRestore      message.Key = "title.restore"
	titleRestorePaths message.Key = "title.restore_paths"

	noteDetaches message.Key = "note.detaches"
)

// Restore returns the worktree, or some of its files, to a recovery point.
type Restore struct {
	Point recovery.ID
	// Paths, if there are any, are all that is touched.
	Paths   []git.Path
	Choices map[git.Path]bool
}

// Prepare implements [Operation].
func (op Restore) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	point, err := site.Points.Point(op.Point)
	if err != nil {
		return nil, err
	}
	if point.IsOfVanished() && len(op.Paths) == 0 {
		return site.revive(ctx, point)
	}
	when := point.Time.Local().Format(time.DateTime)
	title := titleRestore.With("time", when)
	var r *restore.Restoration
	if len(op.Paths) > 0 {
		title = about(titleRestorePaths, op.Paths, "time", when)
		r, err = restore.Paths(ctx, site.Points, point, op.Paths)
	} else {
		r, err = restore.Worktree(ctx, site.Points, point, op.Choices)
	}
	if err != nil {
		return nil, err
	}
	if r.IsEmpty() && len(r.Options) == 0 {
		return nil, ErrNothingToDo
	}
	p, err := site.prepareRestoration(ctx, r)
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Run = title, site.settling(point, p.Run)
	if branch := point.Snapshot.Head.Branch; len(op.Paths) == 0 && branch != "" && r.Head.Branch == "" {
		p.Preview.Warn(noteDetaches.With("branch", branch.Short()))
	}
	for _, option := range r.Options {
		p.Preview.Options = append(p.Preview.Options, plan.Option(option))
	}
	return p, nil
}
