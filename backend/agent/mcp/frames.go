package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxFrameBytes is far above the limit on arguments, so that a call which breaks
	// that limit is still understood, and refused under its own id.
	maxFrameBytes = 32 << 20
	// stdioGrace lets the answers to a piped script out, after its input has ended.
	stdioGrace = 3 * time.Second
)

// frames is a connection with one message to a line. The SDK's own ends the session
// at a bad frame, and clients do not restart a server; this one answers and goes on.
type frames struct {
	incoming chan jsonrpc.Message
	closed   context.Context
	close    context.CancelFunc

	writing sync.Mutex
	out     io.Writer
	// unanswered counts the calls under way.
	unanswered atomic.Int64
}

// newFrames ends with ctx, or at most grace after in does. The SDK then cancels
// the calls that are still running.
func newFrames(ctx context.Context, in io.Reader, out io.Writer, grace time.Duration) *frames {
	f := &frames{incoming: make(chan jsonrpc.Message), out: out}
	f.closed, f.close = context.WithCancel(ctx)
	go func() {
		defer f.close()
		f.receive(bufio.NewReader(in))
		end := time.Now().Add(grace)
		for f.unanswered.Load() > 0 && time.Now().Before(end) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	return f
}

func (f *frames) receive(in *bufio.Reader) {
	for {
		line, err := readLine(in)
		if len(bytes.TrimSpace(line)) > 0 {
			f.deliver(line)
		}
		if err != nil || f.closed.Err() != nil {
			return
		}
	}
}

// readLine keeps little more than maxFrameBytes of a longer line.
func readLine(in *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxFrameBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (f *frames) deliver(line []byte) {
	if len(line) > maxFrameBytes {
		f.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("The message is larger than %d MiB. Send a smaller one.", maxFrameBytes>>20))
		return
	}
	if !json.Valid(line) {
		f.refuse(nil, jsonrpc.CodeParseError, "The line is not JSON. Send one JSON-RPC message on each line.")
		return
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		var from struct{ ID any }
		_ = json.Unmarshal(line, &from) // it need not have an id
		f.refuse(from.ID, jsonrpc.CodeInvalidRequest, "The line is not one JSON-RPC 2.0 message. Send a request with a method, and no batch.")
		return
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		f.unanswered.Add(1)
	}
	select {
	case f.incoming <- message:
	case <-f.closed.Done():
	}
}

func (f *frames) refuse(id any, code int64, text string) {
	line, _ := json.Marshal(map[string]any{
		"jsonrpc": "2.0",
		"id":      id,
		"error":   jsonrpc.Error{Code: code, Message: text},
	})
	_ = f.writeLine(line) // a client that has gone needs no answer
}

func (f *frames) writeLine(line []byte) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	_, err := f.out.Write(append(line, '\n'))
	return err
}

func (f *frames) Connect(context.Context) (sdk.Connection, error) { return f, nil }

func (f *frames) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-f.incoming:
		return message, nil
	case <-f.closed.Done():
		return nil, io.EOF
	}
}

func (f *frames) Write(_ context.Context, message jsonrpc.Message) error {
	if _, isAnswer := message.(*jsonrpc.Response); isAnswer {
		defer f.unanswered.Add(-1)
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return f.writeLine(line)
}

func (f *frames) Close() error {
	f.close()
	return nil
}

func (*frames) SessionID() string { return "" }
