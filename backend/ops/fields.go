package ops

import (
	"reflect"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
)

// ErrCannotLimit refuses a request with a field that should narrow its action, but would not.
const ErrCannotLimit fault.Code = "cannot_limit"

const noteIgnoredField message.Key = "note.ignored_field"

// generalFields are those of a request that any action takes.
var generalFields = []string{"action", "branch", "reason", "ifUncommitted"}

// limitingFields narrow an action. To ignore one is to change more than was asked for.
var limitingFields = []string{"path", "paths", "lines", "staged", "commits", "steps", "choices"}

// checkFields returns the fields of a request that its operation ignores, or refuses one that matters.
func checkFields(req plan.Request, newOperation func(plan.Request) Operation) (ignored []string, _ error) {
	used, stray := withoutStrayFields(req, newOperation)
	if used.Staged && len(used.Paths)+len(used.Lines)+len(used.Commits) > 0 {
		return nil, ErrCannotLimit.With("action", req.Action, "field", "staged")
	}
	for _, field := range stray {
		named, isAboutPaths := pathsIn(req)[field]
		switch {
		case isAboutPaths && isLimitedTo(used, named):
			// It only repeats another field.
		case slices.Contains(limitingFields, field) && !slices.Equal(named, []git.Path{"."}):
			return nil, ErrCannotLimit.With("action", req.Action, "field", field)
		default:
			ignored = append(ignored, field)
		}
	}
	return ignored, nil
}

// withoutStrayFields clears each field without which the operation is the same, and
// names them as JSON does. So no list of an action's fields can fall out of date.
func withoutStrayFields(req plan.Request, newOperation func(plan.Request) Operation) (_ plan.Request, stray []string) {
	operation := newOperation(req)
	for field := range reflect.TypeFor[plan.Request]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		cleared := req
		value := reflect.ValueOf(&cleared).Elem().FieldByIndex(field.Index)
		if isUnset(value) || slices.Contains(generalFields, name) {
			continue
		}
		value.SetZero()
		if reflect.DeepEqual(newOperation(cleared), operation) {
			req = cleared
			stray = append(stray, name)
		}
	}
	return req, stray
}

// isUnset also holds for an empty list, which some models send for each field that they do not need.
func isUnset(value reflect.Value) bool {
	isList := value.Kind() == reflect.Slice || value.Kind() == reflect.Map
	return value.IsZero() || isList && value.Len() == 0
}

func pathsIn(req plan.Request) map[string][]git.Path {
	return map[string][]git.Path{"path": {req.Path}, "paths": req.Paths}
}

// isLimitedTo reports whether a request names some paths, and all of them are among these.
func isLimitedTo(req plan.Request, paths []git.Path) bool {
	named := slices.Clone(req.Paths)
	if req.Path != "" {
		named = append(named, req.Path)
	}
	for _, lines := range req.Lines {
		named = append(named, lines.Path)
	}
	for _, part := range req.Commits {
		named = append(named, part.Paths...)
	}
	return len(named) > 0 && len(without(named, paths)) == 0
}
