// Package tools is the one table of tools that a model is offered. Each reads or
// proposes; none can change a repository.
package tools

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/arguments"
	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
)

// Failures of a call itself.
const (
	ErrUnknownTool fault.Code = "unknown_tool"
	ErrReadOnly    fault.Code = "read_only"
)

// Tool is one entry of the table.
type Tool struct {
	Name        string
	Description string
	Schema      *jsonschema.Schema
	// Extras are the arguments that need not be offered to a model with little room.
	Extras []string
	// Proposes is set if it can make or show a plan, and Fetches if it can reach a
	// server. Records is set if it adds to Belay's own files. With none, it only reads.
	Proposes, Fetches, Records bool

	// aboutPlans marks a tool that is of no use without them.
	aboutPlans bool
	// needsServer marks one that is of no use where nothing may be fetched.
	needsServer bool
	run         func(context.Context, Table, arguments.Fields) (any, error)
}

var (
	forOutside = sync.OnceValue(func() []Tool {
		return slices.Concat(common(plan.FromMCP), []Tool{pullRequestTool()}, reviewTools())
	})
	forAssistant = sync.OnceValue(func() []Tool { return common(plan.FromAssistant) })
)

func common(agent plan.Origin) []Tool {
	return []Tool{
		statusTool(),
		historyTool(),
		commitDetailsTool(),
		diffTool(),
		syncTool(),
		overviewTool(),
		listFilesTool(),
		readFileTool(),
		searchTool(),
		conflictsTool(),
		pointsTool(),
		worktreesTool(),
		createPlanTool(agent),
		applyPlanTool(),
		planStatusTool(),
		probeTool(),
		gitTool(),
	}
}

func offered(all []Tool, readOnly bool) (tools []Tool) {
	for _, tool := range all {
		if readOnly {
			tool.Proposes = false
			tool.Fetches = false
		}
		if !readOnly || !tool.aboutPlans && !tool.needsServer && !tool.Records {
			tools = append(tools, tool)
		}
	}
	return tools
}

// Table is the tools, bound to one worktree.
type Table struct {
	Host  Host
	Rules Rules
	// identify, if set, gives a worktree the id by which a client can name it.
	identify func(git.Worktree) string
	// redactor is made for each call.
	redactor policy.Redactor
}

// Tools lists the table.
func (t Table) Tools() []Tool {
	if isOutside := t.identify != nil; isOutside {
		return offered(forOutside(), t.Rules.ReadOnly)
	}
	return offered(forAssistant(), t.Rules.ReadOnly)
}

// Call runs a tool, given its arguments as JSON.
func (t Table) Call(ctx context.Context, name string, text []byte) Reply {
	fields, err := arguments.Parse(text)
	if err != nil {
		return Refuse(name, err)
	}
	return t.call(ctx, name, fields)
}

func (t Table) call(ctx context.Context, name string, fields arguments.Fields) (reply Reply) {
	// One bad call must not take the window with it, perhaps in mid-operation.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a tool panicked", "tool", name, "stack", string(debug.Stack()))
			reply = Refuse(name, fmt.Errorf("%s crashed", name))
		}
	}()
	t.redactor = t.Rules.Policy.Redactor(t.repo())
	var names []string
	for _, tool := range t.Tools() {
		names = append(names, tool.Name)
		if tool.Name != name {
			continue
		}
		value, err := tool.run(ctx, t, fields)
		if err != nil {
			return Refuse(name, err)
		}
		return Reply{Value: value}
	}
	return Refuse(name, ErrUnknownTool.With("name", name, "known", names))
}

func (t Table) repo() *git.Repository { return t.Host.Repository() }

func (t Table) reader(ctx context.Context, commits ...git.Hash) (*policy.Reader, error) {
	return t.Rules.Policy.Reader(ctx, t.repo(), t.Host.Past(), commits...)
}

// define derives a tool's schema from the type of its arguments.
func define[Args, Result any](name, description string, run func(context.Context, Table, Args) (Result, error)) Tool {
	return defineWith(name, description, nil, run)
}

func defineWith[Args, Result any](name, description string, choices arguments.Choices, run func(context.Context, Table, Args) (Result, error)) Tool {
	return defineOn(name, description, arguments.For[Args](choices), run)
}

// defineOn takes a form whose values fit Args.
func defineOn[Args, Result any](name, description string, form arguments.Form, run func(context.Context, Table, Args) (Result, error)) Tool {
	return Tool{
		Name:        name,
		Description: description,
		Schema:      form.Schema,
		run: func(ctx context.Context, t Table, fields arguments.Fields) (any, error) {
			var args Args
			if err := form.Decode(fields, &args); err != nil {
				return nil, err
			}
			return run(ctx, t, args)
		},
	}
}
