package assistant

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
)

// declare describes tools to a model. When terse, it keeps every tool, but leaves out
// their extras and explains only what a name does not, so that they fit in 4,096 tokens.
func declare(offered []tools.Tool, terse bool) (declared []llm.Tool) {
	for _, tool := range offered {
		d := llm.Tool{Name: tool.Name, Description: tool.Description, Parameters: parameters(tool.Schema, terse)}
		if terse {
			leaveOut(d.Parameters, tool.Extras)
		}
		first, _, isLong := strings.Cut(tool.Description, ". ")
		if terse && isLong {
			d.Description = first + "."
		}
		declared = append(declared, d)
	}
	return declared
}

func leaveOut(schema *jsonschema.Schema, names []string) {
	isLeftOut := func(name string) bool { return slices.Contains(names, name) }
	schema.PropertyOrder = slices.DeleteFunc(slices.Clone(schema.PropertyOrder), isLeftOut)
	for _, name := range names {
		delete(schema.Properties, name)
	}
}

// parameters keeps to the keywords that every server accepts.
func parameters(schema *jsonschema.Schema, terse bool) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	plain := &jsonschema.Schema{
		Type:          schema.Type,
		Enum:          schema.Enum,
		Required:      schema.Required,
		PropertyOrder: schema.PropertyOrder,
		Items:         parameters(schema.Items, terse),
	}
	if !terse {
		plain.Description = schema.Description
	}
	if schema.Properties != nil {
		plain.Properties = map[string]*jsonschema.Schema{}
	}
	for name, property := range schema.Properties {
		plain.Properties[name] = parameters(property, terse)
	}
	return plain
}
