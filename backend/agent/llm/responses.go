package llm

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3/option"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// response is a request to the Responses API, which some of OpenAI's models need for tools.
type response struct{ responses.ResponseNewParams }

// response asks the server to store nothing, so the model's reasoning comes back sealed.
func (m Model) response(req Request) response {
	params := responses.ResponseNewParams{
		Model:   m.Name,
		Store:   param.NewOpt(false),
		Include: []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
	}
	params.SetExtraFields(map[string]any{"stream": m.Stream})
	params.Input.OfInputItemList = inputOf(req.Messages)
	for _, tool := range req.Tools {
		function := responses.FunctionToolParam{Name: tool.Name, Description: param.NewOpt(tool.Description), Strict: param.NewOpt(false)}
		function.SetExtraFields(map[string]any{"parameters": tool.Parameters})
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &function})
	}
	if req.Form != nil && !req.Quirks.noForms {
		format := responses.ResponseFormatTextJSONSchemaConfigParam{Name: formName, Strict: param.NewOpt(true)}
		format.SetExtraFields(map[string]any{"schema": req.Form})
		params.Text.Format.OfJSONSchema = &format
	}
	return response{params}
}

// inputOf leaves out the reasoning for earlier questions, which another model may have sealed.
func inputOf(messages []Message) (input responses.ResponseInputParam) {
	for i, message := range messages {
		isCurrent := !slices.ContainsFunc(messages[i:], func(later Message) bool { return later.Role == "user" })
		if isCurrent {
			for _, item := range message.reasoningItems {
				input = append(input, param.Override[responses.ResponseInputItemUnionParam](item))
			}
		}
		input = append(input, message.asItems()...)
	}
	return input
}

func (m Message) asItems() (items []responses.ResponseInputItemUnionParam) {
	if m.Role == "tool" {
		output := responses.ResponseInputItemFunctionCallOutputParam{CallID: param.NewOpt(m.ToolCallID)}
		output.Output.OfString = param.NewOpt(m.Content)
		return append(items, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &output})
	}
	if m.Content != "" {
		items = append(items, responses.ResponseInputItemParamOfMessage(m.Content, responses.EasyInputMessageRole(m.Role)))
	}
	for _, call := range m.ToolCalls {
		items = append(items, responses.ResponseInputItemParamOfFunctionCall(call.Function.validArguments(), call.ID, call.Function.Name))
	}
	return items
}

func (r response) send(ctx context.Context, options ...option.RequestOption) error {
	service := responses.NewResponseService(options...)
	_, err := service.New(ctx, r.ResponseNewParams)
	return err
}

// read puts an event in the terms of a chat completion. A call is taken only once it is whole.
func (response) read(data []byte) (chunk, error) {
	var event responses.ResponseStreamEventUnion
	if err := json.Unmarshal(data, &event); err != nil {
		return chunk{}, err
	}
	var part choice
	switch event.Type {
	case "": // it is a plain answer
		return readWholeResponse(data)
	case "error", "response.failed":
		return chunk{Error: event.Type}, nil
	case "response.output_text.delta", "response.refusal.delta":
		part.Delta.Content = event.Delta
	case "response.output_item.done":
		part.Delta.addItem(event.Item)
	case "response.completed", "response.incomplete":
		part.FinishReason = finishReasonOf(event.Response)
	}
	return chunk{Choices: []choice{part}}, nil
}

func readWholeResponse(data []byte) (chunk, error) {
	var whole responses.Response
	if err := json.Unmarshal(data, &whole); err != nil || whole.Status == "" {
		return chunk{}, err
	}
	all := choice{Message: Message{Content: whole.OutputText()}, FinishReason: finishReasonOf(whole)}
	for _, item := range whole.Output {
		all.Message.addItem(item)
	}
	return chunk{Choices: []choice{all}}, nil
}

func (m *Message) addItem(item responses.ResponseOutputItemUnion) {
	switch item.Type {
	case "function_call":
		call := item.AsFunctionCall()
		m.ToolCalls = append(m.ToolCalls, ToolCall{ID: call.CallID, Function: Function{Name: call.Name, Arguments: JSONText(call.Arguments)}})
	case "reasoning":
		m.reasoningItems = append(m.reasoningItems, json.RawMessage(item.RawJSON()))
	}
}

func finishReasonOf(ended responses.Response) string {
	switch {
	case ended.Status == responses.ResponseStatusCompleted:
		return "stop"
	case ended.IncompleteDetails.Reason == "max_output_tokens":
		return "length"
	}
	return "error"
}
