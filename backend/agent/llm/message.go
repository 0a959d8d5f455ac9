package llm

import (
	"cmp"
	"crypto/rand"
	"encoding/json"

	"belay/backend/agent/arguments"
)

// Message is one of a conversation. The library's own types drop the fields that some servers
// add and need back, and its accumulator merges tool calls by index alone.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// DeepSeek and OpenRouter refuse a tool turn whose reasoning is not sent back.
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`

	// ShortContent, if set, can stand in for Content when room is short.
	ShortContent string `json:"-"`

	// NearMisses are other ways in which the answer to a form nearly began. Each ends soon after
	// it parts from the answer. Only some servers tell.
	NearMisses []string `json:"-"`

	// reasoningItems are what the Responses API wants back.
	reasoningItems []json.RawMessage
}

// ToolCall is a model's call of a tool.
type ToolCall struct {
	// Index is present in a stream only, and not from every server.
	Index    *int     `json:"index,omitempty"`
	ID       string   `json:"id"`
	Function Function `json:"function"`
	// ExtraContent holds Gemini's thought signature.
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

// Completed fills in what a server left out, and needs back.
func (c ToolCall) Completed() ToolCall {
	c.Index = nil
	c.ID = cmp.Or(c.ID, "call_"+rand.Text())
	c.Function.Arguments = cmp.Or(c.Function.Arguments, "{}")
	return c
}

// Function is what a call is of.
type Function struct {
	Name      string   `json:"name"`
	Arguments JSONText `json:"arguments"`
}

// validArguments is for servers that parse the calls that they are sent back.
func (f Function) validArguments() string {
	if _, err := arguments.Parse([]byte(f.Arguments)); err != nil {
		return "{}"
	}
	return string(f.Arguments)
}

// JSONText is JSON in a string.
type JSONText string

// UnmarshalJSON also takes the JSON itself, since some servers leave out the string.
func (t *JSONText) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(t)) != nil {
		*t = JSONText(text)
	}
	return nil
}
