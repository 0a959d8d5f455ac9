// Package app is the window: thin bindings between the frontend and the backend.
// Wails exposes every exported method of a bound struct.
package app

import (
	"context"
	"io/fs"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"belay/backend/fault"
	"belay/backend/platform/login"
	"belay/backend/platform/secrets"
	"belay/backend/platform/settings"
)

// ErrNoDisplay means that there is no desktop to open the window on.
const ErrNoDisplay fault.Code = "no_display"

// Run shows the window until it is closed, with the repository at path open if
// path is not empty. If a window is already running, that one opens it.
func Run(frontend fs.FS, version, path string) (err error) {
	defer func() {
		// This panic is the only way in which Wails reports it.
		if cause := recover(); cause != nil {
			failure, ok := cause.(error)
			if !ok || !strings.Contains(failure.Error(), "failed to init GTK") {
				panic(cause)
			}
			err = ErrNoDisplay
		}
	}()
	if isTaken, err := handOver(path); isTaken {
		return err
	}
	home, err := settings.FindHome()
	if err != nil {
		return err
	}
	stopLog := startLog(home.LogFile())
	defer stopLog()
	login.Start()

	w := newWindow(home)
	models := &Models{window: w, settings: home.Settings(), tested: home.TestedModels(), keys: new(secrets.Store)}
	preferences := &Preferences{file: home.Settings(), state: home.State()}
	state, _ := home.State().Load() // the frontend reports a problem
	startState := options.Normal
	if state.Maximised {
		startState = options.Maximised
	}
	agents := newAgents(w, version)
	repositories := newRepositories(w, home.Repositories(), path)
	serving, stopServing := context.WithCancel(context.Background())
	defer stopServing()
	restoreEnvironment := tuneEngine()
	return wails.Run(&options.App{
		Title:            "Belay",
		Width:            state.Width,
		Height:           state.Height,
		MinWidth:         900,
		MinHeight:        560,
		WindowStartState: startState,
		DragAndDrop:      &options.DragAndDrop{EnableFileDrop: true},
		Mac:              &mac.Options{}, // without it, the green button is disabled
		OnBeforeClose: func(ctx context.Context) bool {
			preferences.rememberSize(ctx)
			return false
		},
		AssetServer:    &assetserver.Options{Assets: frontend, Middleware: assetMiddleware},
		Logger:         wailsLog{},
		ErrorFormatter: formatError,
		OnStartup: func(ctx context.Context) {
			w.attach(ctx)
			go agents.serve(serving)
		},
		OnDomReady: func(context.Context) { restoreEnvironment() },
		OnShutdown: func(context.Context) {
			w.close()
			stopServing()
		},
		// Text fields need cut and paste. The frontend suppresses it elsewhere.
		EnableDefaultContextMenu: true,
		Bind: []any{
			repositories,
			&Calls{w},
			&Changes{w},
			&Conflicts{w},
			&Files{w},
			&History{w},
			&Installation{repositories},
			&Menus{w},
			&Plans{w},
			&Projects{w},
			&Refs{w},
			&Reviews{w},
			&Pulls{w},
			&Safeguards{w},
			&Timeline{w},
			&Assistant{window: w, models: models},
			&w.prompts,
			agents,
			models,
			preferences,
		},
	})
}
