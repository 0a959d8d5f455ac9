//go:build unix

package socket_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/platform/socket"
)

// greeter says its name.
type greeter string

func (greeter) Admit() error { return nil }

func (g greeter) Serve(_ context.Context, conn net.Conn) { _, _ = io.WriteString(conn, string(g)) }

// serve returns a channel that is closed once it listens.
func serve(t *testing.T, dir string, name greeter) (ready chan struct{}, quit func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	ready = make(chan struct{})
	serving.Go(func() { _ = socket.Serve(ctx, dir, map[string]socket.Service{"greet": name}, func() { close(ready) }) })
	t.Cleanup(serving.Wait)
	return ready, func() { cancel(); serving.Wait() }
}

func expectGreeting(t *testing.T, dir, want string) (address string) {
	t.Helper()
	conn := gittest.Must(socket.Dial(t.Context(), dir, "greet"))
	defer conn.Close()
	if got := string(gittest.Must(io.ReadAll(conn))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	return conn.RemoteAddr().String()
}

func TestOnlyTheUserCanOpenIt(t *testing.T) {
	for _, name := range []string{"run", strings.Repeat("too long for a socket ", 8)} {
		dir := filepath.Join(t.TempDir(), name)
		ready, _ := serve(t, dir, "hello")
		gittest.Receive(t, "the socket", ready)
		address := expectGreeting(t, dir, "hello")
		for _, path := range []string{address, filepath.Dir(address)} {
			if mode := gittest.Must(os.Stat(path)).Mode(); mode&0o077 != 0 {
				t.Errorf("%s has mode %v", path, mode)
			}
		}
		if _, err := socket.Dial(t.Context(), dir, "approve"); !errors.Is(err, socket.ErrUnknownService) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFolderThatOthersCanEnterIsRefused(t *testing.T) {
	dir := gittest.Must(os.MkdirTemp("/tmp", "belay")) //nolint:usetesting // a test's own folder may be too long to hold a socket
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	_, dialErr := socket.Dial(t.Context(), dir, "greet")
	for _, err := range []error{dialErr, socket.Serve(t.Context(), dir, nil, nil)} {
		if !errors.Is(err, socket.ErrNotPrivate) {
			t.Errorf("got %v", err)
		}
	}
}

func TestASecondWindowTakesOverWhenTheFirstQuits(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	first, quit := serve(t, dir, "first")
	gittest.Receive(t, "the socket", first)
	second, _ := serve(t, dir, "second")
	expectGreeting(t, dir, "first")
	quit()
	gittest.Receive(t, "the socket", second)
	expectGreeting(t, dir, "second")
}
