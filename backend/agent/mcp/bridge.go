package mcp

import (
	"context"
	"encoding/json"
	"net"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
	"belay/backend/fault"
)

// ErrDropped is the answer to a call that the window did not finish.
const ErrDropped fault.Code = "mcp_dropped"

const (
	redialInterval = time.Second
	connectTimeout = 5 * time.Second
)

// Dial connects to the window's [ServiceName], or says why it cannot.
type Dial func(context.Context) (net.Conn, error)

// Bridge passes a client's calls to the window, until the input ends. It lists the
// tools by itself, and outlives the window.
func Bridge(ctx context.Context, stdio Stdio, dial Dial) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b := &bridge{dial: dial, version: stdio.Version, lifetime: ctx}
	var greeted sync.Once
	greet := func(client string) {
		greeted.Do(func() { go b.stayConnected(client) })
	}
	return service{answer: b.forward, greet: greet}.serveStdio(ctx, stdio)
}

type bridge struct {
	dial     Dial
	version  string
	lifetime context.Context

	mu      sync.Mutex
	current *link
}

// link is one connection to the window.
type link struct {
	*sdk.ClientSession
	frames *frames
}

// stayConnected lets the window list a client that is not making calls.
func (b *bridge) stayConnected(client string) {
	for {
		_, _ = b.connect(client) // a call reports the reason
		select {
		case <-time.After(redialInterval):
		case <-b.lifetime.Done():
			return
		}
	}
}

func (b *bridge) connect(client string) (*link, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil && b.current.frames.closed.Err() == nil {
		return b.current, nil
	}
	ctx, cancel := context.WithTimeout(b.lifetime, connectTimeout)
	defer cancel()
	conn, err := b.dial(ctx)
	if err != nil {
		return nil, err
	}
	connection := newFrames(b.lifetime, conn, conn, 0)
	context.AfterFunc(connection.closed, func() { _ = conn.Close() })
	caller := sdk.NewClient(&sdk.Implementation{Name: client, Version: b.version}, nil)
	session, err := caller.Connect(ctx, connection, nil)
	if err != nil {
		_ = connection.Close()
		return nil, ErrDropped
	}
	b.current = &link{ClientSession: session, frames: connection}
	return b.current, nil
}

func (b *bridge) forward(ctx context.Context, caller tools.Caller, tool string, args []byte) (string, bool) {
	if err := arguments.CheckSize(args); err != nil {
		return fromReply(tools.Refuse(tool, err))
	}
	window, err := b.connect(caller.Name)
	if err != nil {
		return fromReply(tools.Refuse(tool, err))
	}
	params := &sdk.CallToolParams{Name: tool, Meta: sdk.Meta{folderKey: caller.Folder.String()}}
	if len(args) > 0 {
		params.Arguments = json.RawMessage(args)
	}
	result, err := window.CallTool(ctx, params)
	if err == nil && len(result.Content) == 1 {
		if text, ok := result.Content[0].(*sdk.TextContent); ok {
			return text.Text, result.IsError
		}
	}
	// The call is not repeated, since it may have made a plan.
	if _, err := b.connect(caller.Name); err != nil {
		return fromReply(tools.Refuse(tool, err))
	}
	return fromReply(tools.Refuse(tool, ErrDropped))
}
