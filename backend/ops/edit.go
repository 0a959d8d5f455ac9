package ops

import (
	"maps"
	"slices"

	"belay/backend/plan"
)

// WithMessages is implemented by arguments with commit messages that the user can edit.
type WithMessages interface {
	// Messages points to each of them, in order.
	Messages() []*string
}

// Edit returns a copy of a request, in which change has been applied to the arguments of
// each step that are of type T. T is a pointer to an operation's arguments, or an interface.
func Edit[T any](request plan.Request, change func(T) error) (_ plan.Request, err error) {
	request.Steps = slices.Clone(request.Steps)
	for i, step := range request.Steps {
		if request.Steps[i], err = Edit(step, change); err != nil {
			return plan.Request{}, inStep(err, i+1, step.Action)
		}
	}
	operation, isKnown := registry[request.Action]
	if !isKnown {
		return request, nil
	}
	args := operation.newArgs()
	wanted, isWanted := args.(T)
	if !isWanted {
		return request, nil
	}
	if err := decode(request.Args, args); err != nil {
		return plan.Request{}, err
	}
	if err := change(wanted); err != nil {
		return plan.Request{}, err
	}

	// Stray arguments stay, so that the preview still answers for them.
	edited := encode(args)
	for name, value := range maps.All(request.Args) {
		if _, isDeclared := operation.signature.Parameter(name); !isDeclared {
			edited[name] = value
		}
	}
	request.Args = edited
	return request, nil
}

// Edited returns a request with what the user has changed in its preview.
func Edited(request plan.Request, edits plan.Edits) (plan.Request, error) {
	if edits.Choices != nil {
		request = request.With("choices", edits.Choices)
	}
	messages := edits.Messages
	return Edit(request, func(args WithMessages) error {
		for _, message := range args.Messages() {
			if len(messages) > 0 {
				*message = messages[0]
				messages = messages[1:]
			}
		}
		return nil
	})
}
