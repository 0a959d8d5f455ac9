package llm

import (
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// formName is what a server's log calls the form of an answer.
const formName = "answer"

// FormOf is an object with one field, as strict as a server wants a form to be.
func FormOf(name string, value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{name: value},
		Required:             []string{name},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}, // which is written as false
	}
}

// Decode reads the first JSON object of an answer, whatever words or fence stand around it.
func Decode(answer string, into any) error {
	start := max(0, strings.IndexByte(answer, '{'))
	return json.NewDecoder(strings.NewReader(answer[start:])).Decode(into)
}
