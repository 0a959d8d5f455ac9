package stash

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// ErrNothingSetAside means that no work is waiting to come back.
const ErrNothingSetAside fault.Code = "nothing_set_aside"

const titleBringBack message.Key = "title.bring_back"

const bringBackAction plan.Action = "bring_back"

// BringBack returns work that was set aside for an operation that then ended outside Belay.
var BringBack = ops.Declare(ops.Declaration{Action: bringBackAction}, PrepareBringBack)

// PrepareBringBack prepares [BringBack].
func PrepareBringBack(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	waiting := s.Pending.SetAside
	if len(waiting) == 0 {
		return nil, ErrNothingSetAside
	}
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	first := waiting[0]
	application, err := setaside.Plan(ctx, s, first.Bundle)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Preview.Action = bringBackAction // for when it is the first step of the rest of a plan
	p.Preview.Title = pathlist.Sentence(titleBringBack, first.Index.Paths())
	if err := p.DescribeApplication(ctx, application); err != nil {
		return nil, err
	}
	p.Scope.Paths = pathlist.Union(p.Scope.Paths, first.Index.Paths())
	p.Run = func(ctx context.Context, w *write.Writer) error {
		return application.BringBack(context.WithoutCancel(ctx), w)
	}
	p.AddPrediction(func(ctx context.Context, next state.Next) error {
		return setaside.PredictReturn(ctx, next, waiting[:1])
	})
	if entry, err := s.Points.Journal.Unfinished(""); err == nil && entry.Outcome == recovery.Stopped {
		p.Continues = entry.Root()
	}
	return p, p.ThenBringBack(ctx, waiting[1:])
}
