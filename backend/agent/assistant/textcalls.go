package assistant

import (
	"encoding/json"
	"slices"
	"strings"

	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
)

// A server whose template knows nothing of tools returns a call as text: JSON, bare,
// in a fence or in these tags.
const callTag = "<tool_call>"

var callWrapping = strings.NewReplacer(callTag, "", "</tool_call>", "", "```json", "", "```", "")

// withoutCalls keeps a call off the screen while it streams.
func withoutCalls(text string) string {
	said, _, _ := strings.Cut(text, callTag)
	return said
}

// withCallsFromText takes JSON for calls only if all of it names offered tools.
func withCallsFromText(message llm.Message, offered []tools.Tool) llm.Message {
	said, written, isTagged := strings.Cut(message.Content, callTag)
	if !isTagged {
		said = ""
		written = message.Content
	}
	var calls []llm.ToolCall
	decoder := json.NewDecoder(strings.NewReader(callWrapping.Replace(written)))
	for decoder.More() {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return message
		}
		if value[0] != '[' {
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
		var functions []llm.Function
		if json.Unmarshal(value, &functions) != nil {
			return message
		}
		for _, called := range functions {
			if !isTagged && !slices.ContainsFunc(offered, func(tool tools.Tool) bool { return tool.Name == called.Name }) {
				return message
			}
			calls = append(calls, llm.ToolCall{Function: called}.Completed())
		}
	}
	if len(calls) > 0 && len(message.ToolCalls) == 0 {
		message.Content = strings.TrimSpace(said)
		message.ToolCalls = calls
	}
	return message
}
