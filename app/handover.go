package app

import (
	"context"
	"encoding/json"
	"io"
	"net"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/platform/socket"
)

const (
	handoverService = "open"
	maxHandover     = 64 << 10
)

// handOver gives a path, which may be empty, to a window that is already running.
func handOver(path string) (isTaken bool, err error) {
	ctx := context.Background()
	dir, err := settings.SocketDir()
	if err != nil {
		return false, nil
	}
	conn, err := socket.Dial(ctx, dir, handoverService)
	if err != nil {
		return false, nil
	}
	defer conn.Close()
	if path != "" {
		repo, err := git.OpenProject(ctx, path) // here, so that a mistake shows in the terminal
		if err != nil {
			return true, err
		}
		path = repo.Root()
	}
	return true, json.NewEncoder(conn).Encode(git.Path(path))
}

// handover is the running window's side.
type handover struct{ window *window }

func (handover) Admit() error { return nil }

func (h handover) Serve(_ context.Context, conn net.Conn) {
	var path git.Path
	wails := h.window.wails.Load()
	if json.NewDecoder(io.LimitReader(conn, maxHandover)).Decode(&path) != nil || wails == nil {
		return
	}
	h.window.emit(eventHandedOver, path)
	if runtime.WindowIsMinimised(*wails) { // on Windows, this would also shrink one that is maximised
		runtime.WindowUnminimise(*wails)
	}
	runtime.WindowShow(*wails)
}
