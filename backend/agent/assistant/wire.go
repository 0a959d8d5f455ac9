package assistant

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/arguments"
)

// The library's own types drop the fields that some servers add and need back,
// and its accumulator merges tool calls by index alone. So messages have types
// of their own here.

// request has no temperature and no limit on tokens: some models refuse each.
type request struct {
	Model           string        `json:"model"`
	Messages        []chatMessage `json:"messages"`
	Tools           []declaration `json:"tools,omitempty"`
	Stream          bool          `json:"stream"`
	ReasoningEffort string        `json:"reasoning_effort,omitempty"`
}

type declaration struct {
	Type     string `json:"type"`
	Function struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		Parameters  *jsonschema.Schema `json:"parameters"`
	} `json:"function"`
}

func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // the user reads it too
	_ = encoder.Encode(value)    // these types always encode
	return text.Bytes()
}

type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// DeepSeek and OpenRouter refuse a tool turn whose reasoning is not sent back.
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`

	// shortContent, if set, stands in for Content when room is short.
	shortContent string
}

// withValidArguments is for servers that parse the calls that they are sent back.
func (m chatMessage) withValidArguments() chatMessage {
	m.ToolCalls = slices.Clone(m.ToolCalls)
	for i, call := range m.ToolCalls {
		if _, err := arguments.Parse([]byte(call.Function.Arguments)); err != nil {
			m.ToolCalls[i].Function.Arguments = "{}"
		}
	}
	return m
}

type toolCall struct {
	// Index is present in a stream only, and not from every server.
	Index    *int     `json:"index,omitempty"`
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
	// ExtraContent holds Gemini's thought signature.
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

// completed fills in what a server left out, and needs back.
func (c toolCall) completed() toolCall {
	c.Index = nil
	c.Type = "function"
	c.ID = cmp.Or(c.ID, "call_"+rand.Text())
	c.Function.Arguments = cmp.Or(c.Function.Arguments, "{}")
	return c
}

type function struct {
	Name      string   `json:"name"`
	Arguments jsonText `json:"arguments"`
}

// jsonText is JSON in a string. Some servers leave out the string.
type jsonText string

func (t *jsonText) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(t)) != nil {
		*t = jsonText(text)
	}
	return nil
}

// chunk is one event of a stream, or the whole of a plain answer.
type chunk struct {
	Choices []struct {
		Delta        chatMessage `json:"delta"`
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Error any `json:"error"`

	isEnd bool
}

// endOfStream says that nothing was lost, even if no chunk gave a reason to finish.
var endOfStream = chunk{isEnd: true}
