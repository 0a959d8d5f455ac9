package ops

import (
	"encoding/json"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/plan"
)

// Reasons to refuse an argument.
const (
	ErrUnknownArgument fault.Code = "unknown_argument"
	ErrArgumentType    fault.Code = "argument_type"
	// ErrCannotLimit refuses an argument that should narrow its action, but would not.
	ErrCannotLimit fault.Code = "cannot_limit"
)

const noteIgnoredField message.Key = "note.ignored_field"

// Overriding is implemented by arguments of which one can take another's place.
type Overriding interface {
	// Overridden names the arguments that have no effect beside the others that are set.
	Overridden() []string
}

// argumentsOf yields the fields of a struct of arguments, by their names in JSON.
func argumentsOf(t reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			if !field.Anonymous && !yield(field.Tag.Get("json"), field) {
				return
			}
		}
	}
}

func parametersOf(t reflect.Type) (parameters []plan.Parameter) {
	for name, field := range argumentsOf(t) {
		words := strings.Split(field.Tag.Get("arg"), ",")
		parameters = append(parameters, plan.Parameter{
			Name:      name,
			Help:      field.Tag.Get("help"),
			Type:      field.Type,
			ForAgents: !slices.Contains(words, "user"),
			Limits:    slices.Contains(words, "limits"),
			IsOperand: slices.Contains(words, "operand"),
		})
	}
	return parameters
}

// encode returns the fields that are set in a struct, or in the one that it points to.
func encode(args any) plan.Args {
	fields := reflect.Indirect(reflect.ValueOf(args))
	encoded := plan.Args{}
	for name, field := range argumentsOf(fields.Type()) {
		if value := fields.FieldByIndex(field.Index); !isUnset(value) {
			encoded[name] = value.Interface()
		}
	}
	return encoded
}

// decode fills the struct that into points to. It passes over the names that the struct lacks.
func decode(args plan.Args, into any) error {
	fields := reflect.ValueOf(into).Elem()
	for name, field := range argumentsOf(fields.Type()) {
		if err := assign(fields.FieldByIndex(field.Index), name, args[name]); err != nil {
			return err
		}
	}
	return nil
}

// assign takes a value of the right type as it is, since JSON cannot carry every string.
func assign(into reflect.Value, name string, value any) error {
	given := reflect.ValueOf(value)
	if given.IsValid() && given.Type().AssignableTo(into.Type()) {
		into.Set(given)
		return nil
	}
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, into.Addr().Interface())
	}
	if err != nil {
		return ErrArgumentType.With("field", name).Detailed(err.Error())
	}
	return nil
}

// isUnset also holds for an empty list, which some models send for each argument that they do not need.
func isUnset(value reflect.Value) bool {
	isList := value.Kind() == reflect.Slice || value.Kind() == reflect.Map
	return !value.IsValid() || value.IsZero() || isList && value.Len() == 0
}

// checkStray looks at the arguments that an action would not use. It refuses one that
// matters, and returns the names of the others. decoded has those that the action declares.
func checkStray(action plan.Action, given plan.Args, decoded any) (ignored []string, _ error) {
	used := encode(decoded)
	if overriding, ok := decoded.(Overriding); ok {
		for _, name := range overriding.Overridden() {
			delete(used, name)
		}
	}
	var usedPaths []git.Path
	for _, value := range used {
		usedPaths = append(usedPaths, pathsIn(reflect.ValueOf(value))...)
	}

	for _, name := range slices.Sorted(maps.Keys(given)) {
		if used[name] != nil || isUnset(reflect.ValueOf(given[name])) {
			continue
		}
		parameter, isKnown := findParameter(name)
		if !isKnown {
			return nil, ErrUnknownArgument.With("field", name)
		}
		value := reflect.New(parameter.Type).Elem()
		if err := assign(value, name, given[name]); err != nil {
			return nil, err
		}
		paths := onlyPaths(value.Interface())
		switch {
		case len(usedPaths) > 0 && len(paths) > 0 && len(pathlist.Without(usedPaths, paths)) == 0:
			// It only repeats another argument.
		case parameter.Limits && !slices.Equal(paths, []git.Path{"."}):
			return nil, ErrCannotLimit.With("action", action, "field", name)
		default:
			ignored = append(ignored, name)
		}
	}
	return ignored, nil
}

// findParameter looks among all actions. The result limits if it does so for any of them.
func findParameter(name string) (found plan.Parameter, isKnown bool) {
	for _, operation := range registry {
		if parameter, isDeclared := operation.signature.Parameter(name); isDeclared && !found.Limits {
			found = parameter
			isKnown = true
		}
	}
	return found, isKnown
}

// onlyPaths returns a value that is a path or a list of them, and nothing for any other.
func onlyPaths(value any) []git.Path {
	switch value := value.(type) {
	case git.Path:
		return []git.Path{value}
	case []git.Path:
		return value
	}
	return nil
}

// pathsIn lists the paths anywhere inside a value.
func pathsIn(value reflect.Value) (paths []git.Path) {
	switch {
	case value.Type() == reflect.TypeFor[git.Path]():
		paths = append(paths, git.Path(value.String()))
	case value.Kind() == reflect.Slice:
		for _, element := range value.Seq2() {
			paths = append(paths, pathsIn(element)...)
		}
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			paths = append(paths, pathsIn(field)...)
		}
	}
	return paths
}
