// Package llm talks to a model server, through openai-go, and knows the habits of each kind.
package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
)

// Model is one model on one OpenAI-compatible server.
type Model struct {
	Address Address
	Name    string
	// Key may be empty.
	Key    string
	Stream bool
}

// Request has no temperature and no limit on tokens: some models refuse each.
type Request struct {
	Messages []Message
	Tools    []Tool
	// Form, if set, is the JSON that the answer must be. Not every server keeps to it.
	Form *jsonschema.Schema
	// Quirks are those of the server, as far as they are known.
	Quirks Quirks
	// FirstWord is how long the server may be silent at first, while it loads a model and
	// reads the prompt. NextWord is how long after that.
	FirstWord, NextWord time.Duration
}

// Tool is one that a model may call.
type Tool struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Parameters  *jsonschema.Schema `json:"parameters"`
}

// Listener is told how a request goes.
type Listener struct {
	// OnSend gets its body, and OnText, if set, the answer's text so far.
	OnSend, OnText func(string)
	// OnBusy is called when the server has put it off.
	OnBusy func()
}

// protocol is one request, in one of the two APIs.
type protocol interface {
	json.Marshaler
	// send leaves the answer's body unread, if its options say so.
	send(context.Context, ...option.RequestOption) error
	// read takes one event of a stream, or the whole of a plain answer.
	read(data []byte) (chunk, error)
}

// Complete asks for the next message. With an error it returns the text so far, and no tool call.
func (m Model) Complete(ctx context.Context, req Request, listener Listener) (Message, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(req.FirstWord, func() { cancel(ErrStalled.With("host", m.Address.Host())) })
	defer silence.Stop()

	var answer reply
	err := m.exchange(ctx, req, listener, func(c chunk) {
		answer.add(c)
		if answer.hasBegun() {
			silence.Reset(req.NextWord)
		} else {
			silence.Reset(req.FirstWord)
		}
		if text := answer.text(); text != "" && listener.OnText != nil {
			listener.OnText(text)
		}
		if repeatsItself(answer.message.Content) {
			cancel(ErrLooping)
		}
	})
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
	return Message{Role: "assistant", Content: answer.text()}, err
}

func (m Model) exchange(ctx context.Context, req Request, listener Listener, onChunk func(chunk)) error {
	var call protocol = m.chatCompletion(req)
	if req.Quirks.needsResponses {
		call = m.response(req)
	}
	body, err := call.MarshalJSON()
	if err != nil {
		return err
	}
	listener.OnSend(string(body))

	var last attempt
	var response *http.Response
	options := append(m.options(&last, listener.OnBusy), option.WithResponseBodyInto(&response))
	if err := call.send(ctx, options...); err != nil {
		return m.explain(last, err)
	}
	defer response.Body.Close()
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return m.receiveStream(response, call, onChunk)
	}
	return m.receiveWhole(response, call, onChunk)
}

// receiveWhole also serves where a stream was asked for, since not every server sends one.
func (m Model) receiveWhole(response *http.Response, call protocol, onChunk func(chunk)) error {
	body, readErr := io.ReadAll(response.Body)
	whole, err := call.read(body)
	if readErr != nil || err != nil || len(whole.Choices) == 0 {
		return ErrNotAModel.With("address", m.Address).Detailed(m.withoutKey(string(body)))
	}
	onChunk(whole)
	onChunk(endOfStream)
	return nil
}

// receiveStream reads events, because the library's own stream cannot say whether it ended or broke off.
func (m Model) receiveStream(response *http.Response, call protocol, onChunk func(chunk)) error {
	events := ssestream.NewDecoder(response)
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if len(data) == 0 {
			continue // a comment that keeps the connection open
		}
		if string(data) == "[DONE]" {
			onChunk(endOfStream)
			return nil
		}
		c, err := call.read(data)
		if err != nil || c.Error != nil {
			return ErrMidStream.With("host", m.Address.Host()).Detailed(m.withoutKey(string(data)))
		}
		onChunk(c)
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
