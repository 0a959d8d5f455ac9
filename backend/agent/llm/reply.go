package llm

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// chunk is one event of a stream, or the whole of a plain answer.
type chunk struct {
	Choices []choice `json:"choices"`
	Error   any      `json:"error"`

	isEnd bool
}

type choice struct {
	Delta        Message `json:"delta"`
	Message      Message `json:"message"`
	FinishReason string  `json:"finish_reason"`
	Logprobs     struct {
		Content []token `json:"content"`
	} `json:"logprobs"`
}

// endOfStream says that nothing was lost, even if no chunk gave a reason to finish.
var endOfStream = chunk{isEnd: true}

// reply assembles a model's message from its parts.
type reply struct {
	message      Message
	finishReason string
	tokens       []token
}

func (r *reply) add(c chunk) {
	if c.isEnd {
		r.finishReason = cmp.Or(r.finishReason, "stop")
	}
	if len(c.Choices) == 0 {
		return // a usage report
	}
	first := c.Choices[0]
	r.finishReason = cmp.Or(first.FinishReason, r.finishReason)
	r.tokens = append(r.tokens, first.Logprobs.Content...)
	for _, part := range []Message{first.Delta, first.Message} {
		r.message.Content += part.Content
		if part.ReasoningContent != nil {
			if r.message.ReasoningContent == nil {
				r.message.ReasoningContent = new("")
			}
			*r.message.ReasoningContent += *part.ReasoningContent
		}
		r.message.ReasoningDetails = append(r.message.ReasoningDetails, part.ReasoningDetails...)
		r.message.reasoningItems = append(r.message.reasoningItems, part.reasoningItems...)
		for _, call := range part.ToolCalls {
			r.addCall(call)
		}
	}
}

// hasBegun is false while a server is still reading or thinking.
func (r *reply) hasBegun() bool { return r.message.Content != "" || len(r.message.ToolCalls) > 0 }

// text leaves out the thoughts that some servers leave in.
func (r *reply) text() string {
	text := strings.TrimLeft(r.message.Content, " \n")
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimLeft(text, " \n")
}

func (r *reply) addCall(part ToolCall) {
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
func (c ToolCall) continues(earlier ToolCall) bool {
	if c.ID != "" {
		return c.ID == earlier.ID
	}
	if c.Index != nil && earlier.Index != nil && *c.Index != *earlier.Index {
		return false
	}
	if c.Function.Name == "" {
		return true
	}
	return c.Function.Name == earlier.Function.Name && !json.Valid([]byte(earlier.Function.Arguments))
}

// finished returns the message in the form in which it is sent back.
func (r *reply) finished() Message {
	message := r.message
	message.Role = "assistant"
	message.Content = r.text()
	message.NearMisses = nearMisses(r.tokens)
	for i, call := range message.ToolCalls {
		message.ToolCalls[i] = call.Completed()
	}
	return message
}
