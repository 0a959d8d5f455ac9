package stash

import (
	"context"

	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
)

const (
	titleApplyStash message.Key = "title.apply_stash"
	titlePopStash   message.Key = "title.pop_stash"
	noteStashStays  message.Key = "note.stash_stays"
)

// Apply merges a stash into the worktree, with its staged state. Unlike git's own, it
// also merges with uncommitted edits to the same files.
var Apply = ops.Declare(ops.Declaration{Action: "stash_apply", ForAgents: true, InPlans: true}, applying{}.prepare)

// Pop applies a stash, and drops it unless it conflicts.
var Pop = ops.Declare(ops.Declaration{Action: "stash_pop", ForAssistant: true, InPlans: true}, applying{drops: true}.prepare)

type applying struct{ drops bool }

func (a applying) prepare(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	stash, err := find(ctx, s, args.Target)
	if err != nil {
		return nil, err
	}
	bundle, err := stash.bundle(ctx, s.Scratch)
	if err != nil {
		return nil, err
	}
	application, err := setaside.Plan(ctx, s, bundle)
	if err != nil {
		return nil, err
	}

	p := stash.begin(s)
	p.Preview.Title = titleApplyStash.With("name", stash.Message)
	if err := p.DescribeApplication(ctx, application); err != nil {
		return nil, err
	}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		return application.ApplyStash(context.WithoutCancel(ctx), w, stash.ID)
	}
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		application.Predict(next)
		return nil
	})

	conflicts := len(application.Work.Conflicts)+len(application.Staged.Conflicts) > 0
	switch {
	case a.drops && conflicts:
		p.Preview.Note(noteStashStays.With())
	case a.drops:
		p.Preview.Title = titlePopStash.With("name", stash.Message)
		stash.addDrop(s, p)
	case len(application.Paths()) == 0:
		return nil, ops.ErrNothingToDo
	}
	return p, nil
}
