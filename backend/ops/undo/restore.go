package undo

import (
	"context"
	"time"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
)

const (
	titleRestore      message.Key = "title.restore"
	titleRestorePaths message.Key = "title.restore_paths"

	noteDetaches  message.Key = "note.detaches"
	noteOnlyFiles message.Key = "note.only_files"
	notePurged    message.Key = "note.purged"
)

// Restore returns the worktree, or some of its files, to a recovery point.
var Restore = ops.Declare(ops.Declaration{Action: "restore", ForAgents: true}, prepareRestore)

// RestoreArgs are those of [Restore].
type RestoreArgs struct {
	PointArgs
	Paths   []git.Path              `json:"paths" arg:"limits" help:"the files"`
	Choices git.Map[git.Path, bool] `json:"choices" arg:"limits,user" help:"which of the preview's options to take, by key"`
}

// PointArgs are those of an operation on one recovery point.
type PointArgs struct {
	Target string `json:"target" help:"a recoveryPointId"`
}

func prepareRestore(ctx context.Context, s *state.State, args RestoreArgs) (*ops.Prepared, error) {
	point, err := s.Points.Point(recovery.ID(args.Target))
	if err != nil {
		return nil, err
	}
	isWhole := len(args.Paths) == 0
	if isWhole && s.Points.IsOfVanished(point) {
		return prepareRevive(ctx, s, point)
	}

	when := point.Time.Local().Format(time.DateTime)
	var title message.Message
	var restoration *restore.Restoration
	if isWhole {
		title = titleRestore.With("time", when)
		restoration, err = restore.Worktree(ctx, s.Points, point, args.Choices)
	} else {
		title = pathlist.Sentence(titleRestorePaths, args.Paths, "time", when)
		restoration, err = restore.Paths(ctx, s.Points, point, args.Paths, args.Choices)
	}
	if err != nil {
		return nil, err
	}
	if restoration.IsEmpty() && restoration.HasPurged {
		return nil, restore.ErrHistoryPurged
	}
	if restoration.IsEmpty() && len(restoration.Options) == 0 {
		return nil, ops.ErrNothingToDo
	}

	p, err := prepareRestoration(ctx, s, restoration)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = title
	branch := point.Snapshot.Head.Branch
	switch {
	case restoration.IsOnlyFiles:
		p.Preview.Warn(noteOnlyFiles.With())
	case restoration.HasPurged:
		p.Preview.Warn(notePurged.With())
	case isWhole && branch != "" && restoration.Head.Branch == "":
		p.Preview.Warn(noteDetaches.With("branch", branch.Short()))
	}
	for _, option := range restoration.Options {
		p.Preview.Options = append(p.Preview.Options, plan.Option(option))
	}
	return p, nil
}
