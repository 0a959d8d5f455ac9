package assistant

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"belay/backend/agent/tools"
)

const (
	// idleTimeout is generous because a local model may first have to load.
	idleTimeout = 3 * time.Minute
	// maxResponseBytes stops a server that streams for ever.
	maxResponseBytes = 32 << 20
)

// Model is one model on one OpenAI-compatible server.
type Model struct {
	Address Address
	Name    string
	// Key may be empty.
	Key string
}

// Test asks the model for one word, to show that the address, the key and the
// name all work.
func (m Model) Test(ctx context.Context) error {
	_, err := m.complete(ctx, []chatMessage{{Role: "user", Content: "Reply with the word OK."}}, nil, func(string) {})
	return err
}

// complete asks for the next message, and passes its text to onText as it comes.
// With an error it returns the text so far, and no tool call.
func (m Model) complete(ctx context.Context, messages []chatMessage, offered []tools.Tool, onText func(string)) (chatMessage, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := time.AfterFunc(idleTimeout, func() { cancel(ErrStalled.With("host", m.Address.Host())) })
	defer idle.Stop()

	var answer reply
	response, err := m.send(ctx, messages, offered)
	if err == nil {
		defer response.Body.Close()
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
		err = m.receive(response, func(c chunk) {
			idle.Reset(idleTimeout)
			if text := answer.add(c); text != "" {
				onText(text)
			}
		})
	}
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil:
		err = m.explain(err, response)
	case answer.finishReason == "", answer.finishReason == "length":
		err = ErrCutOff
	default:
		return answer.finished(), nil
	}
	return chatMessage{Role: "assistant", Content: answer.message.Content}, err
}

func (m Model) send(ctx context.Context, messages []chatMessage, offered []tools.Tool) (*http.Response, error) {
	// openai.NewClient would add the OPENAI_* variables to every request,
	// whichever server it is for.
	service := openai.NewChatCompletionService(
		option.WithBaseURL(m.Address.String()+"/"), option.WithHTTPClient(httpClient), option.WithMaxRetries(1))
	var response *http.Response
	options := []option.RequestOption{
		option.WithJSONSet("messages", messages), option.WithJSONSet("stream", true), option.WithResponseBodyInto(&response),
	}
	if m.Key != "" {
		options = append(options, option.WithAPIKey(m.Key))
	}
	if len(offered) > 0 {
		options = append(options, option.WithJSONSet("tools", declare(offered)))
	}
	_, err := service.New(ctx, openai.ChatCompletionNewParams{Model: m.Name}, options...)
	return response, err
}

// httpClient follows no redirect, so a key goes only to the address that it was
// saved for.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func declare(offered []tools.Tool) (declarations []map[string]any) {
	for _, tool := range offered {
		declarations = append(declarations, map[string]any{
			"type":     "function",
			"function": map[string]any{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema},
		})
	}
	return declarations
}

// receive reads a stream, or the plain answer of a server that cannot stream.
func (m Model) receive(response *http.Response, onChunk func(chunk)) error {
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		stream := ssestream.NewStream[chunk](ssestream.NewDecoder(response), nil)
		for stream.Next() {
			onChunk(stream.Current())
		}
		if err := stream.Err(); err != nil {
			return ErrCutOff.With().Detailed(m.withoutKey(err.Error()))
		}
		return nil
	}
	body, err := io.ReadAll(response.Body)
	var whole chunk
	if err != nil || json.Unmarshal(body, &whole) != nil || len(whole.Choices) == 0 {
		return ErrNotAModel.With("address", m.Address).Detailed(m.withoutKey(string(body)))
	}
	onChunk(whole)
	return nil
}
