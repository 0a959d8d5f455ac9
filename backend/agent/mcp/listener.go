package mcp

import (
	"context"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/agent/tools"
	"belay/backend/fault"
)

// ServiceName is what the bridge asks for on the window's socket.
const ServiceName = "mcp"

// ErrOff is the answer while the user has MCP switched off.
const ErrOff fault.Code = "mcp_off"

// recheckInterval is how soon an edit of the settings by hand drops the clients.
const recheckInterval = time.Second

// Listener is the window's side. It is a service of the window's socket.
type Listener struct {
	Directory *tools.Directory
	Version   string
	// Rules fails while no client may be served, as with [ErrOff].
	Rules func() (tools.Rules, error)
	// OnChange is called when a client comes or goes.
	OnChange func()

	mu          sync.Mutex
	connections []*clientConn
	lastID      atomic.Int64
}

// Client is a connected agent.
type Client struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Since is in seconds since the Unix epoch.
	Since int64 `json:"since"`
}

type clientConn struct {
	Client
	conn net.Conn
}

// Clients lists those that have introduced themselves, the earliest first.
func (l *Listener) Clients() []Client {
	l.mu.Lock()
	defer l.mu.Unlock()
	clients := []Client{}
	for _, c := range l.connections {
		if c.Name != "" {
			clients = append(clients, c.Client)
		}
	}
	return clients
}

// Admit refuses while the rules do.
func (l *Listener) Admit() error {
	_, err := l.Rules()
	return err
}

// Recheck drops every client, and stops its calls, if none may be served now.
func (l *Listener) Recheck() {
	if l.Admit() == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.connections {
		_ = c.conn.Close()
	}
}

// Serve speaks MCP with one client.
func (l *Listener) Serve(ctx context.Context, conn net.Conn) {
	c := l.add(conn)
	defer l.remove(c)

	connection := newFrames(ctx, conn, conn, 0)
	go l.keepChecking(connection.closed)
	window := service{
		version:  l.Version,
		isWindow: true,
		answer:   answerFrom(l.Directory, l.Rules),
		greet:    func(name string) { l.setName(c, name) },
	}
	_ = window.server().Run(ctx, connection) // however a client leaves, the window carries on
}

func (l *Listener) keepChecking(ctx context.Context) {
	for {
		select {
		case <-time.After(recheckInterval):
			l.Recheck()
		case <-ctx.Done():
			return
		}
	}
}

// add announces nothing, since a client is not listed until it has a name.
func (l *Listener) add(conn net.Conn) *clientConn {
	c := &clientConn{Client: Client{ID: l.lastID.Add(1), Since: time.Now().Unix()}, conn: conn}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.connections = append(l.connections, c)
	return c
}

func (l *Listener) setName(c *clientConn, name string) {
	l.mu.Lock()
	isNew := c.Name != name
	c.Name = name
	l.mu.Unlock()
	if isNew {
		l.OnChange()
	}
}

func (l *Listener) remove(c *clientConn) {
	l.mu.Lock()
	l.connections = slices.DeleteFunc(l.connections, func(other *clientConn) bool { return other == c })
	l.mu.Unlock()
	l.OnChange()
}
