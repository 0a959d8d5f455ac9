package llm

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

// chatCompletion is a request to the API that every server has.
type chatCompletion struct{ openai.ChatCompletionNewParams }

func (m Model) chatCompletion(req Request) chatCompletion {
	params := openai.ChatCompletionNewParams{Model: m.Name}
	params.SetExtraFields(map[string]any{"stream": m.Stream})
	for _, message := range req.Messages {
		params.Messages = append(params.Messages, message.asChatMessage(req.Quirks))
	}
	for _, tool := range req.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Description)}
		// As a map, the arguments would lose their order.
		function.SetExtraFields(map[string]any{"parameters": tool.Parameters})
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	if req.Quirks.noReasoning && len(req.Tools) > 0 {
		params.ReasoningEffort = shared.ReasoningEffortNone
	}
	if req.Form != nil && !req.Quirks.noForms {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: formName, Strict: openai.Bool(true), Schema: req.Form},
		}
	}
	// A form wants the likeliest answer at once, and to know what came close.
	if req.Form != nil && !req.Quirks.noSettings {
		params.Temperature = openai.Float(0)
		params.Logprobs = openai.Bool(true)
		params.TopLogprobs = openai.Int(rivalTokens)
		params.ReasoningEffort = shared.ReasoningEffortNone
	}
	return chatCompletion{params}
}

func (m Message) asChatMessage(quirks Quirks) openai.ChatCompletionMessageParamUnion {
	switch m.Role {
	case "system":
		return openai.SystemMessage(m.Content)
	case "user":
		return openai.UserMessage(m.Content)
	case "tool":
		return openai.ToolMessage(m.Content, m.ToolCallID)
	}
	message := openai.AssistantMessage(m.Content)
	for _, call := range m.ToolCalls {
		message.OfAssistant.ToolCalls = append(message.OfAssistant.ToolCalls, call.asChatCall())
	}
	extras := map[string]any{}
	if m.ReasoningContent != nil || quirks.alwaysReasoning {
		extras["reasoning_content"] = *cmp.Or(m.ReasoningContent, new(""))
	}
	if len(m.ReasoningDetails) > 0 {
		extras["reasoning_details"] = m.ReasoningDetails
	}
	message.OfAssistant.SetExtraFields(extras)
	return message
}

func (c ToolCall) asChatCall() openai.ChatCompletionMessageToolCallUnionParam {
	call := openai.ChatCompletionMessageFunctionToolCallParam{ID: c.ID}
	call.Function.Name = c.Function.Name
	call.Function.Arguments = c.Function.validArguments()
	if c.ExtraContent != nil {
		call.SetExtraFields(map[string]any{"extra_content": c.ExtraContent})
	}
	return openai.ChatCompletionMessageToolCallUnionParam{OfFunction: &call}
}

func (c chatCompletion) send(ctx context.Context, options ...option.RequestOption) error {
	service := openai.NewChatCompletionService(options...)
	_, err := service.New(ctx, c.ChatCompletionNewParams)
	return err
}

func (chatCompletion) read(data []byte) (c chunk, err error) {
	err = json.Unmarshal(data, &c)
	return c, err
}
