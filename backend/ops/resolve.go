package ops

import (
	"context"

	"belay/backend/conflict"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// ErrNoResolution refuses a request that does not say what to take.
const ErrNoResolution fault.Code = "no_resolution"

const (
	titleResolve    message.Key = "title.resolve"
	noteMarkersLeft message.Key = "note.markers_left"
)

// Resolve settles the conflict in one file.
type Resolve struct {
	Path       git.Path
	Resolution *plan.Resolution
}

// Prepare implements [Operation].
func (op Resolve) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if op.Resolution == nil {
		return nil, ErrNoResolution
	}
	file, err := conflict.Read(ctx, site.Repo, op.Path, op.Resolution.Encoding)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Scope.Paths = titleResolve.With("path", op.Path), []git.Path{op.Path}
	stage := git.Selection{Files: []git.Path{op.Path}}

	switch op.Resolution.Take {
	case plan.TakeOurs:
		stage, err = op.takeSide(site, p, conflict.OursStage)
	case plan.TakeTheirs:
		stage, err = op.takeSide(site, p, conflict.TheirsStage)
	case plan.TakeText:
		var content []byte
		content, err = file.Bytes(op.Resolution.Text, op.Resolution.Seen)
		p.Run = func(_ context.Context, w *write.Writer) error { return w.ReplaceFile(op.Path, content) }
	case plan.TakeFile:
		if file.HasBlocks() {
			p.Preview.Warn(noteMarkersLeft.With("path", op.Path))
		}
	default:
		err = ErrNoResolution
	}
	if err != nil {
		return nil, err
	}

	p.Inputs = p.Scope.Paths
	staging := func(ctx context.Context, w *write.Writer) error { return w.Stage(ctx, stage) }
	if landing := site.landingInProgress(); landing != nil {
		staging = op.leaveUncommitted(site, landing)
	}
	p.Run = inOrder(p.Run, staging)
	if site.Stop.Operation == "" && len(site.conflicts()) == 1 {
		if err := site.thenBringBack(ctx, p, site.Pending.SetAside); err != nil {
			return nil, err
		}
	}
	return p, site.asStep(p)
}

func (op Resolve) takeSide(site *Site, p *Prepared, stage int) (git.Selection, error) {
	side := git.Tree{op.Path: site.Index.AtStage(op.Path, stage)}
	victims, err := site.inTheWay(side.Paths(), side)
	p.Scope.Paths, p.Preview.Overwrites = sorted(side.Paths(), victims), sorted(without(victims, side.Paths()))
	p.Preview.Commands = []string{write.PutFilesCommand}
	p.Run = func(ctx context.Context, w *write.Writer) error { return w.PutFiles(ctx, side) }
	return git.Selection{Entries: side.Index()}, err
}

// leaveUncommitted stages only what was staged before the work was put away.
func (op Resolve) leaveUncommitted(site *Site, landing *recovery.Landing) step {
	return func(ctx context.Context, w *write.Writer) error {
		wanted := git.Index{op.Path: landing.Index[op.Path]}
		if err := site.importObjects(ctx, w, blobsOf(wanted)...); err != nil {
			return err
		}
		if err := w.SetIndexEntries(ctx, wanted); err != nil || len(site.conflicts()) > 1 {
			return err
		}
		return site.Points.SetPending(recovery.Pending{SetAside: site.Pending.SetAside})
	}
}
