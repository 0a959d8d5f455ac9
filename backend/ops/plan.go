package ops

import (
	"context"
	"errors"
	"maps"

	"belay/backend/fault"
	"belay/backend/message"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// MaxSteps is how many steps a request may have.
const MaxSteps = 50

// PlanAction stands for the action of a request that has steps.
const PlanAction plan.Action = "plan"

// Reasons to refuse a plan of several steps.
const (
	ErrTooManySteps fault.Code = "too_many_steps"
	ErrRunsAlone    fault.Code = "runs_alone"
	ErrTwoWorktrees fault.Code = "two_worktrees"
	ErrPlanPaused   fault.Code = "plan_paused"
)

const titlePlan message.Key = "title.plan"

func isPlan(request plan.Request) bool { return request.Action == "" && len(request.Steps) > 0 }

// planOf is the operation of a request that has steps.
func planOf(requests []plan.Request) declared {
	return declared{
		Declaration: Declaration{Action: PlanAction},
		newArgs:     func() any { return new(NoArgs) },
		prepare: func(ctx context.Context, s *state.State, _ any) (*Prepared, error) {
			return preparePlan(ctx, s, requests)
		},
	}
}

func preparePlan(ctx context.Context, s *state.State, requests []plan.Request) (*Prepared, error) {
	if err := checkLength(requests); err != nil {
		return nil, err
	}
	for i, request := range requests {
		operation, isKnown := registry[request.Action]
		if !isKnown {
			return nil, inStep(ErrUnknownAction.With("action", request.Action, "known", plan.Actions()), i+1, request.Action)
		}
		if !operation.InPlans {
			return nil, inStep(ErrRunsAlone.With("action", request.Action), i+1, request.Action)
		}
	}
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	if err := checkNoPausedPlan(s); err != nil {
		return nil, err
	}

	steps := sequence{first: s}
	for i, request := range requests {
		if err := steps.add(ctx, request, i+1); err != nil {
			return nil, err
		}
	}
	p, err := steps.combine(ctx)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = steps.parts[0].Preview.Title
	if len(requests) > 1 {
		p.Preview.Title = titlePlan.With("count", len(requests)-1).About(p.Preview.Title)
	}
	return p, nil
}

func checkLength(steps []plan.Request) error {
	if len(steps) > MaxSteps {
		return ErrTooManySteps.With("count", len(steps), "limit", MaxSteps)
	}
	return nil
}

// Compose prepares an operation that consists of other ones. The caller gives it a title.
func Compose(ctx context.Context, s *state.State, requests ...plan.Request) (*Prepared, error) {
	if err := checkNoPausedPlan(s); err != nil {
		return nil, err
	}
	steps := sequence{first: s}
	for _, request := range requests {
		if err := steps.add(ctx, request, 0); err != nil {
			return nil, err
		}
	}
	p, err := steps.combine(ctx)
	if err != nil {
		return nil, err
	}
	p.Preview.IsComposed = true
	return p, nil
}

// checkNoPausedPlan refuses steps that could pause while other steps wait, unless they are
// taken at the very stop of those, or are what one of those consists of.
func checkNoPausedPlan(s *state.State) error {
	stop := s.StopIdentity()
	paused := s.Pending.PlanAt(stop, s.Head.Commit)
	if paused != nil && !s.ContinuesPlan && (stop == "" || stop != paused.Stop) {
		return ErrPlanPaused
	}
	return nil
}

// sequence is operations, each of which is prepared on the result of the one before.
type sequence struct {
	first *state.State
	parts []*Prepared
	// steps are what runs for the parts, of which one may consist of several.
	steps []*Step
}

// add prepares one more part. number is the one by which the user knows it, or zero.
func (q *sequence) add(ctx context.Context, request plan.Request, number int) error {
	part, err := q.prepareNext(ctx, request)
	if err == nil {
		err = q.append(ctx, part, number)
	}
	return inStep(err, number, request.Action)
}

func (q *sequence) prepareNext(ctx context.Context, request plan.Request) (_ *Prepared, err error) {
	s := q.first
	if len(q.parts) > 0 {
		if s, err = q.parts[len(q.parts)-1].Next(ctx); err != nil {
			return nil, err
		}
	}
	return prepareOn(ctx, s, request)
}

func (q *sequence) append(ctx context.Context, part *Prepared, number int) error {
	// A predicted state knows nothing of other worktrees' folders.
	for _, earlier := range q.parts {
		if len(earlier.Scope.Linked) > 0 && len(part.Scope.Linked) > 0 {
			return ErrTwoWorktrees
		}
	}
	steps := part.Steps
	if len(steps) == 0 {
		step, err := newStep(ctx, part)
		if err != nil {
			return err
		}
		steps = []*Step{step}
	}
	for _, step := range steps {
		step.number = number
		step.action = part.Preview.Action
	}
	q.parts = append(q.parts, part)
	q.steps = append(q.steps, steps...)
	return nil
}

// inStep says in which step an error arose, unless the number is zero. The error keeps its
// code and its values.
func inStep(err error, number int, action plan.Action) error {
	if err == nil || number == 0 {
		return err
	}
	cause := fault.From(err)
	named := *cause
	named.Message = plan.TextInStep.With("number", number, "step", action).About(cause.Message)
	values := maps.Clone(cause.Message.Values)
	if values != nil {
		maps.Copy(values, named.Message.Values)
		named.Message.Values = values
	}
	return &stepError{named: &named, cause: err}
}

// stepError reads as its named form, and matches whatever its cause matches.
type stepError struct {
	named *fault.Error
	cause error
}

func (e *stepError) Error() string { return e.named.Error() }

func (e *stepError) Unwrap() error { return errors.Join(e.named, e.cause) }
