package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Refusals that several operations share.
const (
	ErrUnknownAction fault.Code = "unknown_action"
	ErrNothingToDo   fault.Code = "nothing_to_do"
	ErrNeedsForce    fault.Code = "needs_force"
	ErrOtherBranch   fault.Code = "other_branch"
	ErrDetached      fault.Code = "detached"
)

// Sources are what an operation is prepared from.
type Sources struct {
	Repo   *git.Repository
	Points *recovery.Store
	Forge  forge.Source
}

// Prepare previews a request against the repository as it is now. The caller
// must close the result.
func Prepare(ctx context.Context, from Sources, origin plan.Origin, request plan.Request) (*Prepared, error) {
	s, err := state.Read(ctx, from.Repo, from.Points, origin)
	if err != nil {
		return nil, err
	}
	s.Forge = from.Forge
	p, err := prepareOn(ctx, s, request)
	if err != nil {
		s.Close()
		return nil, err
	}
	return p, nil
}

// prepareOn previews a request against a state, which may be a predicted one.
func prepareOn(ctx context.Context, s *state.State, request plan.Request) (*Prepared, error) {
	operation, err := operationOf(request)
	if err != nil {
		return nil, err
	}
	args := operation.newArgs()
	if err := decode(request.Args, args); err != nil {
		return nil, err
	}
	ignored, err := checkStray(operation.Action, request.Args, args)
	if err != nil {
		return nil, err
	}
	if request.Branch != "" && state.RefNamed(git.Branch, request.Branch).Short() != s.BranchName() {
		return nil, ErrOtherBranch.With("asked", request.Branch, "branch", s.BranchName())
	}

	p, err := operation.prepare(ctx, s, args)
	if err != nil {
		return nil, err
	}
	if err := s.CheckSpellings(p.Scope.Refs, p.Head); err != nil {
		return nil, err
	}
	p.Preview.Action = operation.Action
	p.Preview.RunsAlone = !operation.InPlans && !isPlan(request)
	p.Preview.WithinStop = operation.AtStop && s.StopIdentity() != "" && !p.Resumes && !p.ContinuesPlan
	for _, field := range ignored {
		p.Preview.Note(noteIgnoredField.With("field", field, "action", operation.Action))
	}
	if editable, ok := args.(WithMessages); ok {
		p.Preview.Messages = nil
		for _, message := range editable.Messages() {
			p.Preview.Messages = append(p.Preview.Messages, *message)
		}
	}
	p.Preview.Pinned = p.pinned(request)
	return p, p.seal(ctx)
}

func operationOf(request plan.Request) (declared, error) {
	if isPlan(request) {
		return planOf(request.Steps), nil
	}
	operation, isKnown := registry[request.Action]
	if !isKnown {
		return declared{}, ErrUnknownAction.With("action", request.Action, "known", plan.Actions())
	}
	return operation, nil
}
