package assistant

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"belay/backend/platform/proxy"
)

// maxResponseBytes stops a server that streams for ever.
const maxResponseBytes = 32 << 20

// Model is one model on one OpenAI-compatible server.
type Model struct {
	Address Address
	Name    string
	// Key may be empty.
	Key    string
	Stream bool
}

// complete asks for the next message, and passes its text so far to onText as it
// grows. With an error it returns that text, and no tool call.
func (m Model) complete(ctx context.Context, req request, budget Budget, onText func(string)) (chatMessage, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if !m.Stream {
		budget.FirstWord = budget.Time // all of it comes at once
	}
	silence := time.AfterFunc(budget.FirstWord, func() { cancel(ErrStalled.With("host", m.Address.Host())) })
	defer silence.Stop()

	var answer reply
	response, err := m.send(ctx, http.MethodPost, "/chat/completions", m.body(req))
	if err == nil {
		defer response.Body.Close()
		err = m.receive(response, func(c chunk) {
			answer.add(c)
			if answer.hasBegun() {
				silence.Reset(budget.NextWord)
			} else {
				silence.Reset(budget.FirstWord)
			}
			if text := answer.text(); text != "" {
				onText(text)
			}
			if repeatsItself(answer.message.Content) {
				cancel(ErrLooping)
			}
		})
	}
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil: // it is explained already
	case answer.finishReason == "length":
		err = ErrOutOfRoom
	case slices.Contains([]string{"", "error", "content_filter"}, answer.finishReason):
		err = ErrCutOff
	default:
		return answer.finished(), nil
	}
	return chatMessage{Role: "assistant", Content: answer.text()}, err
}

func (m Model) body(req request) []byte {
	req.Model = m.Name
	req.Stream = m.Stream
	return encode(req)
}

// send returns a response that succeeded, or else the cause. It never tries again:
// that would wait as long as the server says, with nothing on the screen.
//
// The library's own client would add more to the program than all the rest of it, and
// send the OPENAI_* variables to any server.
func (m Model) send(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, m.Address.String()+path, bytes.NewReader(body))
	if err != nil {
		return nil, ErrBadAddress
	}
	req.Header = http.Header{
		"Content-Type": {"application/json"},
		"Accept":       {"application/json"},
		"User-Agent":   {"Belay"},
	}
	if m.Key != "" {
		req.Header.Set("Authorization", "Bearer "+m.Key)
	}
	response, err := httpClient.Do(req)
	if err != nil {
		return nil, ErrUnreachable.With("host", m.Address.Host()).Detailed(m.withoutKey(err.Error()))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return nil, m.explain(response)
	}
	return response, nil
}

// httpClient follows no redirect, so a key goes only to the address that it was
// saved for.
var httpClient = &http.Client{
	Transport:     newTransport(),
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = proxy.For
	return transport
}

// receive reads a stream, or the plain answer of a server that does not stream.
func (m Model) receive(response *http.Response, onChunk func(chunk)) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		body, err := io.ReadAll(response.Body)
		var whole chunk
		if err != nil || json.Unmarshal(body, &whole) != nil || len(whole.Choices) == 0 {
			return ErrNotAModel.With("address", m.Address).Detailed(m.withoutKey(string(body)))
		}
		onChunk(whole)
		onChunk(endOfStream)
		return nil
	}
	events := ssestream.NewDecoder(response)
	for events.Next() {
		var c chunk
		data := bytes.TrimSpace(events.Event().Data)
		switch {
		case len(data) == 0: // a comment that keeps the connection open
		case string(data) == "[DONE]":
			onChunk(endOfStream)
			return nil
		case json.Unmarshal(data, &c) != nil || c.Error != nil:
			return ErrMidStream.With("host", m.Address.Host()).Detailed(m.withoutKey(string(data)))
		default:
			onChunk(c)
		}
	}
	if err := events.Err(); err != nil {
		return ErrCutOff.With().Detailed(m.withoutKey(err.Error()))
	}
	return nil
}

// repeatsItself reports whether a text has ended in the same few lines, over and over.
func repeatsItself(text string) bool {
	const span, longestPeriod = 2000, 400
	if len(text) < span {
		return false
	}
	tail := text[len(text)-span:]
	return strings.Contains(tail[1:], tail[:span-longestPeriod])
}
