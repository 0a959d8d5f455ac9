package app

import (
	"context"

	"belay/backend/git"
	"belay/backend/protect"
	"belay/backend/workspace"
)

// saverHost is the window as a [protect.Host].
type saverHost struct{ window *window }

func (h saverHost) AwaitStartup(ctx context.Context) { h.window.awaitFirstFrame(ctx) }

func (h saverHost) OpenSaver(ctx context.Context, path git.Path) (*protect.Saver, func(), error) {
	space, err := workspace.Open(ctx, string(path), workspace.Options{})
	if err != nil {
		return nil, nil, err
	}
	return space.Saver(h.window.home.Settings(), func() {}), space.Close, nil
}
