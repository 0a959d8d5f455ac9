// Package arguments describes a tool's arguments to a model, and reads what it sends.
package arguments

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/fault"
)

// Refusals of a call's arguments.
const (
	ErrInvalid  fault.Code = "bad_arguments"
	ErrTooLarge fault.Code = "arguments_too_large"
)

const maxBytes = 1 << 20

// Choices lists, for some arguments, the values that each can take.
type Choices map[string][]any

// Form is the arguments that one struct holds.
type Form struct {
	Schema   *jsonschema.Schema
	resolved *jsonschema.Resolved
}

// For derives a form from the fields of T. It panics on a mistake in that struct.
func For[T any](choices Choices) Form { return ForType(reflect.TypeFor[T](), choices) }

// ForType derives a form from a struct that is known only as the program runs.
func ForType(t reflect.Type, choices Choices) Form {
	schema, err := jsonschema.ForType(t, nil)
	if err != nil {
		panic(err)
	}
	flatten(schema)
	for name, values := range choices {
		schema.Properties[name].Enum = values
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	return Form{Schema: schema, resolved: resolved}
}

// flatten keeps to the part of JSON Schema that every server accepts: one type
// for each value, and properties on every object.
func flatten(schema *jsonschema.Schema) {
	if len(schema.Types) > 0 {
		schema.Type = schema.Types[len(schema.Types)-1] // after "null"
		schema.Types = nil
	}
	if schema.Type == "object" && schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, inner := range append(slices.Collect(maps.Values(schema.Properties)), schema.Items) {
		if inner != nil {
			flatten(inner)
		}
	}
}

// Fields are a call's arguments, not yet checked against a form.
type Fields map[string]any

// CheckSize refuses what is too large to be worth parsing.
func CheckSize(text []byte) error {
	if len(text) > maxBytes {
		return ErrTooLarge.With("limit", maxBytes>>20)
	}
	return nil
}

// Parse reads a JSON object. No text at all is an empty one.
func Parse(text []byte) (Fields, error) {
	if err := CheckSize(text); err != nil {
		return nil, err
	}
	fields := Fields{}
	if len(bytes.TrimSpace(text)) == 0 {
		return fields, nil
	}
	err := json.Unmarshal(text, &fields)
	if _, isOtherJSON := errors.AsType[*json.UnmarshalTypeError](err); isOtherJSON {
		return nil, ErrInvalid.With("cause", "they must be a JSON object")
	}
	if err != nil {
		return nil, ErrInvalid.With("cause", err)
	}
	// Models often send null for an argument that they mean to leave out.
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	return fields, nil
}

// Decode refuses an argument that the form lacks.
func (f Form) Decode(fields Fields, into any) error {
	typed := forgive(map[string]any(fields), f.Schema)
	if err := f.resolved.Validate(typed); err != nil {
		return ErrInvalid.With("cause", schemaJargon.Replace(err.Error()))
	}
	text, _ := json.Marshal(typed) // it was all parsed from JSON
	if err := json.Unmarshal(text, into); err != nil {
		return ErrInvalid.With("cause", err)
	}
	return nil
}

var schemaJargon = strings.NewReplacer(
	"validating root: ", "",
	"validating /properties/", "",
	"unexpected additional properties", "there is no argument",
)

// forgive mends, at any depth, the slips that models often make in a value of this schema.
func forgive(value any, schema *jsonschema.Schema) any {
	if schema == nil {
		return value
	}
	value = asType(value, schema.Type)
	switch given := value.(type) {
	case []any:
		items := make([]any, len(given))
		for i, item := range given {
			items[i] = forgive(item, schema.Items)
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for name, field := range given {
			if field != nil {
				fields[name] = forgive(field, schema.Properties[name])
			}
		}
		return fields
	}
	return value
}

// asType forgives quotes that were added to a value, or left off a number.
func asType(value any, want string) any {
	switch given := value.(type) {
	case string:
		var unquoted any
		if want != "string" && json.Unmarshal([]byte(given), &unquoted) == nil {
			return unquoted
		}
	case float64:
		if want == "string" {
			return strconv.FormatFloat(given, 'f', -1, 64)
		}
	}
	return value
}
