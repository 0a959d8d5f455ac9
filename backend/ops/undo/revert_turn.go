package undo

import (
	"context"
	"time"

	"belay/backend/fault"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
)

const (
	titleRevertTurn message.Key = "title.revert_turn"

	noteKeepsLater  message.Key = "note.keeps_later"
	noteEntangled   message.Key = "note.entangled"
	noteTurnPartial message.Key = "note.turn_partial"
	noteMeanwhile   message.Key = "note.meanwhile"
	noteCommitsStay message.Key = "note.commits_stay"
)

// ErrEntangled refuses to revert a turn all of whose edits have been edited again.
const ErrEntangled fault.Code = "turn_entangled"

// RevertTurn takes back the edits that an agent made for one prompt, and keeps later work.
var RevertTurn = ops.Declare(ops.Declaration{Action: "revert_turn"}, prepareRevertTurn)

func prepareRevertTurn(ctx context.Context, s *state.State, args PointArgs) (*ops.Prepared, error) {
	point, err := s.Points.Point(recovery.ID(args.Target))
	if err != nil {
		return nil, err
	}
	reversion, err := restore.RevertTurn(ctx, s.Points, point, s.Scratch)
	switch {
	case err != nil:
		return nil, err
	case reversion.IsEmpty() && len(reversion.Entangled) > 0:
		return nil, ErrEntangled.With("path", reversion.Entangled[0])
	case reversion.IsEmpty():
		return nil, ops.ErrNothingToDo
	}

	p, err := prepareRestoration(ctx, s, reversion.Restoration)
	if err != nil {
		return nil, err
	}
	// The prompt stays out of the title, which a model can read among the points.
	p.Preview.Title = titleRevertTurn.With("agent", point.Agent.Name, "time", point.Time.Local().Format(time.TimeOnly))
	p.Preview.Overwrites = pathlist.Without(p.Preview.Overwrites, reversion.Merged)
	if len(reversion.Merged) > 0 {
		p.Preview.Note(pathlist.Sentence(noteKeepsLater, reversion.Merged))
	}
	if len(reversion.Entangled) > 0 {
		p.Preview.Warn(pathlist.Sentence(noteEntangled, reversion.Entangled))
	}
	if reversion.IsPartial {
		p.Preview.Warn(noteTurnPartial.With())
	}
	if reversion.RanCommands {
		p.Preview.Note(noteMeanwhile.With())
	}
	if reversion.MovedHead {
		p.Preview.Warn(noteCommitsStay.With())
	}
	return p, nil
}
