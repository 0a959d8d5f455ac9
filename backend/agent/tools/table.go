// Package tools is the one table of tools that a model is offered. Each reads or
// proposes; none can change a repository.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
)

// Failures of a call itself.
const (
	ErrUnknownTool  fault.Code = "unknown_tool"
	ErrBadArguments fault.Code = "bad_arguments"
)

const maxArgumentBytes = 1 << 20

// Host is all that the tools can reach.
type Host interface {
	Repository() *git.Repository
	// IsChecked reports whether the user has a changed file checked in the window.
	IsChecked(git.Path) bool
	Actions() []plan.Action
	Propose(context.Context, plan.Request) (plan.Plan, error)
	RequestApproval(plan.ID) (plan.Plan, error)
	AwaitPlan(context.Context, plan.ID) (plan.Plan, error)
}

// Tool is one entry of the table.
type Tool struct {
	Name        string
	Description string
	Schema      *jsonschema.Schema
	call        func(ctx context.Context, arguments []byte) (any, error)
}

// Table is the tools, bound to one worktree.
type Table struct {
	host   Host
	policy policy.Policy
	tools  []Tool
}

// NewTable returns the tools for a host, under a content policy.
func NewTable(host Host, rules policy.Policy) *Table {
	t := &Table{host: host, policy: rules}
	t.tools = []Tool{
		t.statusTool(), t.historyTool(), t.commitDetailsTool(), t.diffTool(),
		t.createPlanTool(), t.applyPlanTool(), t.planStatusTool(),
	}
	return t
}

// Tools lists the table.
func (t *Table) Tools() []Tool { return t.tools }

// Call runs a tool. The result marshals to a JSON object, and an error's text
// says how to recover.
func (t *Table) Call(ctx context.Context, name string, arguments []byte) (any, error) {
	var names []string
	for _, tool := range t.tools {
		if tool.Name == name {
			return tool.call(ctx, arguments)
		}
		names = append(names, tool.Name)
	}
	return nil, ErrUnknownTool.With("name", name, "known", names)
}

// define derives a tool's schema from the type of its arguments.
func define[Args, Result any](name, description string, run func(context.Context, Args) (Result, error)) Tool {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // a mistake in a struct of this package
	}
	flatten(schema)
	call := func(ctx context.Context, arguments []byte) (any, error) {
		var args Args
		if err := decode(schema, arguments, &args); err != nil {
			return nil, ErrBadArguments.With("name", name, "cause", err)
		}
		return run(ctx, args)
	}
	return Tool{Name: name, Description: description, Schema: schema, call: call}
}

// flatten keeps to the part of JSON Schema that every server accepts: one type
// for each value, and properties on every object.
func flatten(schema *jsonschema.Schema) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil // after "null"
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

func decode(schema *jsonschema.Schema, arguments []byte, into any) error {
	if len(arguments) > maxArgumentBytes {
		return fmt.Errorf("they are larger than %d bytes", maxArgumentBytes)
	}
	if len(bytes.TrimSpace(arguments)) == 0 {
		arguments = []byte("{}")
	}
	fields := map[string]any{}
	if err := json.Unmarshal(arguments, &fields); err != nil {
		return err
	}
	// Models often send null for an argument that they mean to leave out.
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	if err := resolved.Validate(fields); err != nil {
		return err
	}
	return json.Unmarshal(arguments, into)
}

// maxListed is the number of paths in one list of a result.
const maxListed = 200

// clip cuts a list to size, and sets truncated if it had to.
func clip[T any](list []T, truncated *bool) []T {
	*truncated = *truncated || len(list) > maxListed
	return list[:min(len(list), maxListed)]
}
