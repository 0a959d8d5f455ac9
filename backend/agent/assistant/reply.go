package assistant

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// reply assembles a model's message from its parts.
type reply struct {
	message      chatMessage
	finishReason string
}

func (r *reply) add(c chunk) {
	if c.isEnd {
		r.finishReason = cmp.Or(r.finishReason, "stop")
	}
	if len(c.Choices) == 0 {
		return // a usage report
	}
	choice := c.Choices[0]
	r.finishReason = cmp.Or(choice.FinishReason, r.finishReason)
	for _, part := range []chatMessage{choice.Delta, choice.Message} {
		r.message.Content += part.Content
		if part.ReasoningContent != nil {
			if r.message.ReasoningContent == nil {
				r.message.ReasoningContent = new("")
			}
			*r.message.ReasoningContent += *part.ReasoningContent
		}
		r.message.ReasoningDetails = append(r.message.ReasoningDetails, part.ReasoningDetails...)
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
func (c toolCall) continues(earlier toolCall) bool {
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
func (r *reply) finished() chatMessage {
	message := r.message
	message.Role = "assistant"
	message.Content = r.text()
	for i, call := range message.ToolCalls {
		message.ToolCalls[i] = call.completed()
	}
	return message
}
