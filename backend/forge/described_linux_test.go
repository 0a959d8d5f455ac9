//go:build system

package forge_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"belay/backend/forge/forgetest"
	"belay/backend/git/gittest"
)

type object = map[string]any

// TestSystemGitHubsStandInAgreesWithItsDescription checks every exchange of the scenarios against
// the OpenAPI description and the GraphQL schema. An answer may leave fields out, and may add none.
func TestSystemGitHubsStandInAgreesWithItsDescription(t *testing.T) {
	folder := os.Getenv("OCTOKIT")
	var rest description
	if err := json.Unmarshal(gittest.Must(os.ReadFile(folder+"/openapi/generated/api.github.com.json")), &rest); err != nil {
		t.Fatal(err)
	}
	source := string(gittest.Must(os.ReadFile(folder + "/graphql-schema/schema.graphql")))
	document := gittest.Must(parser.ParseSchemas(validator.Prelude, &ast.Source{Input: source}))
	// It lists a few fields twice, and deprecates some in a way that the parser refuses.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
		slices.SortFunc(definition.Fields, func(a, b *ast.FieldDefinition) int { return strings.Compare(a.Name, b.Name) })
		definition.Fields = slices.CompactFunc(definition.Fields, func(a, b *ast.FieldDefinition) bool { return a.Name == b.Name })
	}
	graph := gittest.Must(validator.ValidateSchemaDocument(document))
	forgetest.Run(t, func(t *testing.T) forgetest.Site {
		return forgetest.GitHub(t, func(e forgetest.Exchange) {
			check := rest.check
			if e.Path == "/api/graphql" {
				check = func(e forgetest.Exchange) error { return checkQuery(graph, e) }
			}
			if err := check(e); err != nil {
				t.Errorf("%s %s: %v", e.Method, e.Path, err)
			}
		})
	})
}

type description object

// at follows some keys, and each reference on the way.
func (d description) at(value any, keys ...string) object {
	node, _ := value.(object)
	if ref, isRef := node["$ref"].(string); isRef {
		node = d.at(object(d), strings.Split(ref, "/")[1:]...)
	}
	if len(keys) == 0 {
		return node
	}
	return d.at(node[keys[0]], keys[1:]...)
}

func (d description) check(e forgetest.Exchange) error {
	var operation object
	for pattern, methods := range d.at(d["paths"]) {
		isCalled := slices.EqualFunc(strings.Split("/api/v3"+pattern, "/"), strings.Split(e.Path, "/"), func(part, given string) bool {
			return part == given || strings.HasPrefix(part, "{")
		})
		if found := d.at(methods, strings.ToLower(e.Method)); found != nil && isCalled {
			operation = found
		}
	}
	if operation == nil {
		return errors.New("no such operation")
	}
	parameters, _ := operation["parameters"].([]any)
	for name := range e.Query {
		if !slices.ContainsFunc(parameters, func(p any) bool { return d.at(p)["name"] == name }) {
			return fmt.Errorf("no parameter %s", name)
		}
	}
	if e.Status == http.StatusUnauthorized { // which any operation can answer
		return nil
	}
	answer := d.at(operation, "responses", strconv.Itoa(e.Status))
	if answer == nil {
		return fmt.Errorf("no answer %d", e.Status)
	}
	if schema := d.at(operation, "requestBody", "content", "application/json", "schema"); schema != nil {
		// The description says that a reply needs none of the fields that it lists as required.
		if err := d.fits(schema, e.Request, e.Request.(object)["in_reply_to"] == nil); err != nil {
			return err
		}
	}
	return d.fits(d.at(answer, "content", "application/json", "schema"), e.Answer, false)
}

func (d description) fits(schema object, value any, mustBeWhole bool) error {
	for _, key := range []string{"oneOf", "anyOf", "allOf"} {
		if choices, isChoice := schema[key].([]any); isChoice {
			if slices.ContainsFunc(choices, func(choice any) bool { return d.fits(d.at(choice), value, mustBeWhole) == nil }) {
				return nil
			}
			return fmt.Errorf("%v is none of its choices", value)
		}
	}
	if value == nil && schema["nullable"] == true {
		return nil
	}
	if known, isEnum := schema["enum"].([]any); isEnum && !slices.Contains(known, value) {
		return fmt.Errorf("%v is not one of %v", value, known)
	}
	types := map[any]string{"string": "string", "boolean": "bool", "integer": "float64", "array": "[]interface {}", "object": "map[string]interface {}"}
	if types[schema["type"]] != fmt.Sprintf("%T", value) {
		return fmt.Errorf("%v is no %v", value, schema["type"])
	}
	return d.partsFit(schema, value, mustBeWhole)
}

func (d description) partsFit(schema object, value any, mustBeWhole bool) (err error) {
	items, _ := value.([]any)
	for _, item := range items {
		err = errors.Join(err, d.fits(d.at(schema, "items"), item, mustBeWhole))
	}
	fields, _ := value.(object)
	for name, field := range fields {
		if fieldErr := d.fits(d.at(schema, "properties", name), field, mustBeWhole); fieldErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, fieldErr))
		}
	}
	required, _ := schema["required"].([]any)
	for _, name := range required {
		if mustBeWhole && fields[name.(string)] == nil {
			err = errors.Join(err, fmt.Errorf("%s is missing", name))
		}
	}
	return err
}

func checkQuery(schema *ast.Schema, e forgetest.Exchange) error {
	request := e.Request.(object)
	query, problems := gqlparser.LoadQueryWithRules(schema, request["query"].(string), nil)
	if problems != nil {
		return problems
	}
	if _, err := validator.VariableValues(schema, query.Operations[0], request["variables"].(object)); err != nil {
		return err
	}
	return isSelected(schema, query.Operations[0].SelectionSet, e.Answer.(object)["data"])
}

// isSelected wants just the fields that were asked for, and only an enumeration's own values.
func isSelected(schema *ast.Schema, selection ast.SelectionSet, value any) (err error) {
	items, _ := value.([]any)
	for _, item := range items {
		err = errors.Join(err, isSelected(schema, selection, item))
	}
	fields, isObject := value.(object)
	if !isObject {
		return err
	}
	if len(fields) != len(selection) {
		return fmt.Errorf("%v has other fields than were asked for", fields)
	}
	for _, selected := range selection {
		field := selected.(*ast.Field)
		given, isGiven := fields[field.Name]
		known := schema.Types[field.Definition.Type.Name()].EnumValues
		if !isGiven || len(known) > 0 && known.ForName(fmt.Sprint(given)) == nil {
			return fmt.Errorf("%s is %v", field.Name, given)
		}
		err = errors.Join(err, isSelected(schema, field.SelectionSet, given))
	}
	return err
}
