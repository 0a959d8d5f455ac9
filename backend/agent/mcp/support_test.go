package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/backend/agent/mcp"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
	"belay/backend/platform/socket"
	"belay/backend/workspace"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// window is the app's side of the socket, without the screen.
type window struct {
	gittest.Repo
	space     *workspace.Workspace
	listener  *mcp.Listener
	socketDir string
	isOff     atomic.Bool
	changed   chan struct{}
}

func newWindow(repo gittest.Repo) *window {
	w := &window{Repo: repo, socketDir: filepath.Join(repo.T.TempDir(), "run"), changed: make(chan struct{}, 100)}
	w.space = gittest.Must(workspace.Open(repo.T.Context(), repo.Dir, workspace.Options{}))
	repo.T.Cleanup(w.space.Close)
	w.listener = &mcp.Listener{OnChange: func() { w.changed <- struct{}{} }, Rules: func() (tools.Rules, error) {
		if w.isOff.Load() {
			return tools.Rules{}, mcp.ErrOff
		}
		return workspace.AgentRules(settings.Defaults(), nil)
	}}
	return w
}

func (w *window) start() (quit func()) {
	w.listener.Directory = new(tools.Directory)
	w.listener.Directory.Open(w.space.ClientHosts())
	ctx, cancel := context.WithCancel(w.T.Context())
	var serving sync.WaitGroup
	ready := make(chan struct{})
	serving.Go(func() {
		_ = socket.Serve(ctx, w.socketDir, map[string]socket.Service{mcp.ServiceName: w.listener}, func() { close(ready) })
	})
	gittest.Receive(w.T, "the socket", ready)
	quit = func() { cancel(); serving.Wait() }
	w.T.Cleanup(quit)
	return quit
}

func (w *window) dial(ctx context.Context) (net.Conn, error) {
	return socket.Dial(ctx, w.socketDir, mcp.ServiceName)
}

func (w *window) awaitClients(count int) []mcp.Client {
	for len(w.listener.Clients()) != count {
		gittest.Receive(w.T, "a client to come or go", w.changed)
	}
	return w.listener.Clients()
}

// bridge starts one, and returns the far end of its standard streams.
func (w *window) bridge() net.Conn {
	ours, theirs := net.Pipe()
	var running sync.WaitGroup
	running.Go(func() { _ = mcp.Bridge(w.T.Context(), mcp.Stdio{In: theirs, Out: theirs}, w.dial) })
	w.T.Cleanup(func() { _ = ours.Close(); running.Wait() })
	return ours
}

type client struct {
	*sdk.ClientSession
	t  testing.TB
	id string
}

// connect uses the newest protocol revision if none is given.
func (w *window) connect(name, revision string) *client {
	stdio := w.bridge()
	return &client{t: w.T, ClientSession: gittest.Must(sdk.NewClient(&sdk.Implementation{Name: name}, nil).
		Connect(w.T.Context(), &sdk.IOTransport{Reader: stdio, Writer: stdio}, &sdk.ClientSessionOptions{ProtocolVersion: revision}))}
}

type object = map[string]any

// call checks that both forms of the result say the same.
func (c *client) call(tool string, arguments object) object {
	c.t.Helper()
	all := object{}
	if maps.Copy(all, arguments); c.id != "" {
		all["repositoryId"] = c.id
	}
	result := gittest.Must(c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: all}))
	var fields object
	if err := json.Unmarshal([]byte(result.Content[0].(*sdk.TextContent).Text), &fields); err != nil ||
		fmt.Sprint(result.StructuredContent) != fmt.Sprint(fields) || result.IsError != (fields["status"] == "error") {
		c.t.Errorf("%s: got %+v", tool, result)
	}
	return fields
}

func (c *client) expect(tool string, arguments object, field string, want any) object {
	c.t.Helper()
	result := c.call(tool, arguments)
	if fmt.Sprint(result[field]) != fmt.Sprint(want) {
		c.t.Errorf("%s: got %v, want %s %v", tool, result, field, want)
	}
	return result
}

func (c *client) expectRefusal(tool string, arguments object, want fault.Code) {
	c.t.Helper()
	c.expect(tool, arguments, "code", string(want))
}

func (c *client) begin() *client {
	c.id = ""
	c.id = c.expect("get_active_repository", nil, "branch", "main")["repositoryId"].(string)
	return c
}
