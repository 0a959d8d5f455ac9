// Package ops prepares operations. Preparing only reads: it takes a [state.State], and
// yields a preview, the run that the pipeline may later start, and the state that follows.
//
// Each operation declares itself with [Declare], in a file of its own in one of the
// packages below this one.
package ops

import (
	"context"
	"reflect"
	"slices"

	"belay/backend/ops/state"
	"belay/backend/plan"
)

// Declaration is what an operation says about itself, beyond the type of its arguments.
type Declaration struct {
	Action plan.Action
	// Hint tells a model what the action's name does not, if anything.
	Hint string
	// ForAgents lets an agent propose it.
	ForAgents bool
	// ForAssistant lets the window's own assistant propose it, though no other agent may.
	ForAssistant bool
	// Fetches is set if its preview depends on a server.
	Fetches bool
	// UsesForge is set if its preview depends on the pull requests.
	UsesForge bool
	// InPlans lets it be one of several steps. It must then read only through its state,
	// and say in [Prepared.Predict] what it does to the index and the files.
	InPlans bool
	// AtStop is set if, while an operation has stopped, this one is a part of that.
	AtStop bool
}

// Operation is an action that has been declared, with arguments of type A.
type Operation[A any] struct{ action plan.Action }

// Action is the operation's name.
func (o Operation[A]) Action() plan.Action { return o.action }

// Request asks for the operation.
func (o Operation[A]) Request(args A) plan.Request { return NewRequest(o.action, args) }

// NewRequest asks for an action with the arguments that are set in a struct.
func NewRequest(action plan.Action, args any) plan.Request {
	return plan.NewRequest(action, encode(args))
}

// declared is an operation with the type of its arguments erased.
type declared struct {
	Declaration
	signature plan.Signature
	// newArgs returns a pointer to an empty struct, which is what prepare takes.
	newArgs func() any
	prepare func(ctx context.Context, s *state.State, args any) (*Prepared, error)
}

// registry is written only while packages are initialised.
var registry = map[plan.Action]declared{}

// Declare adds an operation. A is a struct with a field for each argument, whose tags are:
//
//	json  its name
//	help  what it is, for people and for models
//	arg   any of these words, with commas between them:
//	      limits   it narrows the action, so that an action which lacks it refuses it
//	      operand  it is what a person types after the action on the command line
//	      user     an agent cannot send it
//
// prepare must change nothing, and must resolve every name to an object id.
func Declare[A any](d Declaration, prepare func(context.Context, *state.State, A) (*Prepared, error)) Operation[A] {
	signature := plan.Signature{
		Action:       d.Action,
		Hint:         d.Hint,
		ForAgents:    d.ForAgents,
		ForAssistant: d.ForAssistant,
		Parameters:   parametersOf(reflect.TypeFor[A]()),
	}
	plan.Register(signature)
	registry[d.Action] = declared{
		Declaration: d,
		signature:   signature,
		newArgs:     func() any { return new(A) },
		prepare: func(ctx context.Context, s *state.State, args any) (*Prepared, error) {
			return prepare(ctx, s, *args.(*A))
		},
	}
	return Operation[A]{action: d.Action}
}

// NoArgs are the arguments of an operation that takes none.
type NoArgs struct{}

// IsPartOfStop reports whether an action, taken at a stop, is a part of the operation that has stopped.
func IsPartOfStop(action plan.Action) bool { return registry[action].AtStop }

// NeedsFetch reports whether a request's preview depends on a server.
func NeedsFetch(request plan.Request) bool {
	return registry[request.Action].Fetches || slices.ContainsFunc(request.Steps, NeedsFetch)
}

// NeedsForge reports whether a request's preview depends on the pull requests.
func NeedsForge(request plan.Request) bool {
	return registry[request.Action].UsesForge || slices.ContainsFunc(request.Steps, NeedsForge)
}

// CheckForAgents refuses a request with an action that an agent may not propose, or
// with too many steps. It reads nothing, so it can come before all other work.
func CheckForAgents(request plan.Request, by plan.Origin) error {
	if err := checkLength(request.Steps); err != nil {
		return err
	}
	for i, step := range request.Steps {
		if err := CheckForAgents(step, by); err != nil {
			return inStep(err, i+1, step.Action)
		}
	}
	if !isPlan(request) && !registry[request.Action].signature.IsFor(by) {
		return ErrUnknownAction.With("action", request.Action, "known", plan.AgentActions(by))
	}
	return nil
}
