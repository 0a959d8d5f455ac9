package assistant

import (
	"crypto/rand"
	"encoding/json"
	"slices"
)

// The library's own types drop the fields that some servers add and need back,
// and its accumulator merges tool calls by index alone. So messages have types
// of their own here.

type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// DeepSeek and OpenRouter refuse a tool turn whose reasoning is not sent back.
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
}

type toolCall struct {
	// Index is present in a stream only, and not from every server.
	Index    *int   `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	// ExtraContent holds Gemini's thought signature.
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

// chunk is one event of a stream, or the whole of a plain answer.
type chunk struct {
	Choices []struct {
		Delta        chatMessage `json:"delta"`
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
}

// reply assembles a model's message from its parts.
type reply struct {
	message      chatMessage
	finishReason string
}

// add takes in a chunk, and returns the text that is new.
func (r *reply) add(c chunk) (text string) {
	if len(c.Choices) == 0 {
		return "" // a usage report
	}
	choice := c.Choices[0]
	if choice.FinishReason != "" {
		r.finishReason = choice.FinishReason
	}
	for _, part := range []chatMessage{choice.Delta, choice.Message} {
		text += part.Content
		if part.ReasoningContent != nil {
			reasoning := *part.ReasoningContent
			if r.message.ReasoningContent != nil {
				reasoning = *r.message.ReasoningContent + reasoning
			}
			r.message.ReasoningContent = &reasoning
		}
		r.message.ReasoningDetails = append(r.message.ReasoningDetails, part.ReasoningDetails...)
		for _, call := range part.ToolCalls {
			r.addCall(call)
		}
	}
	r.message.Content += text
	return text
}

func (r *reply) addCall(part toolCall) {
	for i, call := range slices.Backward(r.message.ToolCalls) {
		if !part.continues(call) {
			continue
		}
		r.message.ToolCalls[i].Function.Arguments += part.Function.Arguments
		if part.ExtraContent != nil {
			r.message.ToolCalls[i].ExtraContent = part.ExtraContent
		}
		return
	}
	r.message.ToolCalls = append(r.message.ToolCalls, part)
}

// continues trusts an id over an index, which some servers omit or never raise.
// With no id, a name starts a new call unless the earlier one is unfinished.
func (part toolCall) continues(call toolCall) bool {
	if part.ID != "" {
		return part.ID == call.ID
	}
	if part.Index != nil && call.Index != nil && *part.Index != *call.Index {
		return false
	}
	return part.Function.Name == "" || part.Function.Name == call.Function.Name && !json.Valid([]byte(call.Function.Arguments))
}

// finished returns the message in the form in which it is sent back.
func (r *reply) finished() chatMessage {
	message := r.message
	message.Role = "assistant"
	for i := range message.ToolCalls {
		call := &message.ToolCalls[i]
		call.Index, call.Type = nil, "function"
		if call.ID == "" {
			call.ID = "call_" + rand.Text()
		}
		if call.Function.Arguments == "" {
			call.Function.Arguments = "{}"
		}
	}
	return message
}
