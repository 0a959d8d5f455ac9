package history

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/predict"
	"belay/backend/ops/stash"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Reasons not to go on.
const (
	ErrNotStopped     fault.Code = "not_stopped"
	ErrWasInterrupted fault.Code = "was_interrupted"
	ErrCannotSkip     fault.Code = "cannot_skip"
	ErrNothingToSkip  fault.Code = "nothing_to_skip"
	ErrStagedAtPause  fault.Code = "staged_at_pause"
	ErrOutsideRebase  fault.Code = "outside_rebase"
)

const (
	titleContinue message.Key = "title.continue"
	titleSkip     message.Key = "title.skip"

	noteUnforeseeable message.Key = "note.unforeseeable"
	noteEmptied       message.Key = "note.emptied"
	noteLeftEmpty     message.Key = "note.left_empty"
)

// Continue goes on with the operation in progress, and then with the steps of a paused plan.
var Continue = ops.Declare(ops.Declaration{Action: "continue", AtStop: true}, prepareContinue)

// Skip leaves out the commit that git has stopped at, and then goes on as [Continue] does.
var Skip = ops.Declare(ops.Declaration{Action: "skip", AtStop: true}, prepareSkip)

func prepareContinue(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	paused := s.PausedPlan()
	if paused == nil || s.Stop.Operation != "" {
		return resumeWithPlan(ctx, s, write.Continue)
	}

	// Git has nothing more to do for the step that stopped.
	if err := s.CheckResolved(); err != nil {
		return nil, err
	}
	if len(s.Pending.SetAside) == 0 {
		return ops.ContinuePlan(ctx, s, paused, nil)
	}
	bringingBack, err := stash.PrepareBringBack(ctx, s, ops.NoArgs{})
	if err != nil {
		return nil, err
	}
	return ops.ContinuePlan(ctx, s, paused, bringingBack)
}

func prepareSkip(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	return resumeWithPlan(ctx, s, write.Skip)
}

func resumeWithPlan(ctx context.Context, s *state.State, how write.Resumption) (*ops.Prepared, error) {
	p, err := resume(ctx, s, how)
	if err != nil {
		return nil, err
	}
	if paused := s.PausedPlan(); paused != nil && len(paused.Rest) > 0 {
		return ops.ContinuePlan(ctx, s, paused, p)
	}
	return p, nil
}

func resume(ctx context.Context, s *state.State, how write.Resumption) (*ops.Prepared, error) {
	if err := checkResumable(ctx, s, how); err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	conclusion, err := conclude(ctx, s, how, &p.Preview)
	if err != nil {
		return nil, err
	}
	todo, err := conclusion.remaining(ctx, &p.Preview)
	if err != nil {
		return nil, err
	}
	replay, err := conclusion.predict(ctx, &p.Preview, todo)
	if err != nil {
		return nil, err
	}
	if err := drawResumed(ctx, s, &p.Preview, replay); err != nil {
		return nil, err
	}

	transition, err := conclusion.transition(replay, todo)
	if err != nil {
		return nil, err
	}
	if s.Stop.Unforeseeable {
		transition.Stops = true
		transition.Forecast.IsUnknown = true
		p.Scope.AllTracked = true
		p.Preview.Note(noteUnforeseeable.With())
	}
	p.Preview.Action = plan.Action(how) // for when it is the first step of the rest of a plan
	p.Resumes = true
	p.Head = s.FinalHead(replay.Tip)
	p.Inputs = s.StagedPaths()
	if err := p.AddTransition(ctx, transition); err != nil {
		return nil, err
	}
	p.Scope.Paths = pathlist.Union(p.Scope.Paths, p.Inputs)
	return p, p.JoinStop()
}

func checkResumable(ctx context.Context, s *state.State, how write.Resumption) error {
	entry, err := s.Unfinished()
	switch {
	case err != nil:
		return err
	case s.Stop.Operation == "":
		return ErrNotStopped
	case entry.Outcome == recovery.Interrupted:
		// After a kill in mid-pick, git would report success and drop the commit.
		return ErrWasInterrupted.With("operation", s.Stop.Operation)
	case how == write.Continue:
		if err := s.CheckResolved(); err != nil {
			return err
		}
		return s.Repo.CheckIdentity(ctx)
	case s.Stop.Operation == git.Merging:
		return ErrCannotSkip
	case s.Stop.IsPaused:
		return ErrNothingToSkip
	}
	return nil
}

// conclude decides what becomes of the commit that git has stopped at.
func conclude(ctx context.Context, s *state.State, how write.Resumption, preview *plan.Preview) (_ *conclusion, err error) {
	c := &conclusion{Stop: s.Stop, state: s, how: how, result: s.HeadBase()}
	if err := c.readApplying(ctx); err != nil {
		return nil, err
	}
	if how == write.Skip {
		preview.Title = titleSkip.With("subject", c.applying.Subject)
		preview.Dropped = 1
		return c, nil
	}

	preview.Title = titleContinue.With("operation", c.Operation)
	if c.result, err = s.IndexBase(ctx); err != nil {
		return nil, err
	}
	c.commits = c.result.ID != s.TreeID || len(s.MergeHeads) > 0
	switch {
	case c.commits && c.amendsHead() && s.Head.Commit == c.Onto:
		return nil, ErrOutsideRebase
	case c.commits && c.IsPaused && !c.amendsHead() && (c.Applying == "" || c.Amends != ""):
		return nil, ErrStagedAtPause // git would refuse too
	case c.isLeftOut():
		preview.Warn(noteEmptied.With("subject", c.applying.Subject))
	}
	return c, nil
}

func drawResumed(ctx context.Context, s *state.State, preview *plan.Preview, replay *predict.Replay) error {
	kept, err := s.Scratch.MergeBase(ctx, s.Head.Commit, replay.Tip)
	if err != nil {
		return err
	}
	before := describe.Graph{Head: s.Head, Base: kept, Bands: []describe.Band{{Commits: git.Between(kept, s.Head.Commit)}}}
	after := describe.Graph{
		Head:  s.FinalHead(replay.Tip),
		Base:  kept,
		Fates: replay.Fates,
		Bands: []describe.Band{{Commits: git.Between(kept, replay.Tip), Fate: plan.Added}},
	}
	return describe.Graphs(ctx, s, preview, before, after)
}
