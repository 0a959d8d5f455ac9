// Package socket is how other processes of the same user reach the window: a Unix
// socket, or a named pipe on Windows. No message on it can approve a plan.
//
// A caller sends one line that names a service. The window answers with one line,
// "null" or the error with which it refuses, and the rest belongs to the service.
package socket

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/fault"
)

// Failures to reach a service.
const (
	ErrNotRunning     fault.Code = "window_not_running"
	ErrUnknownService fault.Code = "unknown_service"
	ErrNotPrivate     fault.Code = "socket_not_private"
)

const (
	greetingTimeout = 5 * time.Second
	maxGreeting     = 16 << 10
	// retryInterval is how soon a second window takes over from one that has quit.
	retryInterval = 200 * time.Millisecond
)

// Service is one use of the socket.
type Service interface {
	// Admit returns the reason why a caller cannot be served now, if there is one.
	Admit() error
	// Serve returns when it is done with conn, and soon after ctx is.
	Serve(ctx context.Context, conn net.Conn)
}

// Serve listens in dir until ctx is done. While another window does, it waits.
// It calls ready once callers can connect.
func Serve(ctx context.Context, dir string, services map[string]Service, ready func()) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "socket.lock"))
	if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
		return err
	}
	defer lock.Close()
	listener, err := listen(dir)
	if err != nil {
		return err
	}
	var callers sync.WaitGroup
	defer callers.Wait()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	ready()
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			callers.Go(func() { receive(ctx, conn, services) })
		case ctx.Err() != nil:
			return ctx.Err()
		default:
			time.Sleep(retryInterval) // as when it is out of file descriptors
		}
	}
}

func receive(ctx context.Context, conn net.Conn, services map[string]Service) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	name, err := readGreeting(conn)
	if err != nil {
		return
	}
	service, isKnown := services[string(name)]
	var refusal error = ErrUnknownService
	if isKnown {
		refusal = service.Admit()
	}
	if err := json.NewEncoder(conn).Encode(fault.From(refusal)); err != nil {
		return
	}
	if refusal == nil {
		service.Serve(ctx, conn)
	}
}

// Dial connects to a service of the window that listens in dir.
func Dial(ctx context.Context, dir, service string) (net.Conn, error) {
	conn, err := dial(ctx, dir)
	if err != nil {
		return nil, err
	}
	_, _ = fmt.Fprintln(conn, service) // reading the answer reports a failure
	var refusal *fault.Error
	answer, err := readGreeting(conn)
	if err != nil || json.Unmarshal(answer, &refusal) != nil {
		refusal = ErrNotRunning.With()
	}
	if refusal != nil {
		_ = conn.Close()
		return nil, refusal
	}
	return conn, nil
}

// readGreeting takes a byte at a time, so as to leave what follows to the service.
func readGreeting(conn net.Conn) ([]byte, error) {
	_ = conn.SetReadDeadline(time.Now().Add(greetingTimeout))
	var line []byte
	next := make([]byte, 1)
	for len(line) < maxGreeting {
		if _, err := io.ReadFull(conn, next); err != nil {
			return nil, err
		}
		if next[0] == '\n' {
			return line, conn.SetReadDeadline(time.Time{})
		}
		line = append(line, next[0])
	}
	return nil, io.ErrShortBuffer
}
