package undo

import (
	"context"
	"maps"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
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
var Recover = ops.Declare(ops.Declaration{Action: "recover", ForAgents: true}, prepareRecover)

// RecoverArgs are those of [Recover].
type RecoverArgs struct {
	PointArgs
	Paths []git.Path `json:"paths" arg:"limits" help:"the files"`
}

func prepareRecover(ctx context.Context, s *state.State, args RecoverArgs) (*ops.Prepared, error) {
	point, err := s.Points.Point(recovery.ID(args.Target))
	if err != nil {
		return nil, err
	}
	isWhole := len(args.Paths) == 0
	if isWhole && s.Points.IsOfVanished(point) && point.Loss != nil && (point.Loss.Folder || len(point.Loss.Files) > 0) {
		return prepareRevive(ctx, s, point)
	}
	recovered, err := restore.Recover(ctx, s.Points, point, args.Paths, s.Scratch)
	if err != nil {
		return nil, err
	}
	if recovered.IsEmpty() {
		return nil, ops.ErrNothingToDo
	}

	p, err := prepareRestoration(ctx, s, recovered.Restoration)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleRecover.With("time", point.Time.Local().Format(time.TimeOnly))
	if isWhole {
		thenDismissLoss(s, p, point)
	}
	p.Preview.Overwrites = pathlist.Without(p.Preview.Overwrites, recovered.Merged)
	if len(recovered.Merged) > 0 {
		p.Preview.Note(pathlist.Sentence(noteMergedBack, recovered.Merged))
	}
	for _, path := range slices.Sorted(maps.Keys(recovered.Beside)) {
		p.Preview.Warn(notePutBeside.With("path", path, "name", recovered.Beside[path]))
	}
	return p, nil
}

// prepareRevive makes a worktree again whose folder has gone.
func prepareRevive(ctx context.Context, s *state.State, point recovery.Point) (*ops.Prepared, error) {
	restoration, err := restore.Revive(ctx, s.Points, point)
	if err != nil {
		return nil, err
	}
	p, err := prepareRestoration(ctx, s, restoration)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleRevive.With("path", restoration.Returns[0].Path)
	p.Preview.Note(noteNotRevived.With())
	thenDismissLoss(s, p, point)
	return p, nil
}

// thenDismissLoss ends the notice of a point's loss, if it has one, once the operation has succeeded.
func thenDismissLoss(s *state.State, p *ops.Prepared, point recovery.Point) {
	if point.Loss != nil {
		p.Run = ops.InOrder(p.Run, func(ctx context.Context, _ *write.Writer) error { return s.Points.Dismiss(ctx, point.ID) })
	}
}
