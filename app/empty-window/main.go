//go:build bench

// The empty window is what the benchmarks compare Belay's start and memory with.
package main

import (
	"log"
	"strings"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

func main() {
	// The text lets a benchmark see when the page is drawn.
	page := "<html><head></head><body>" + strings.Repeat("An empty window. ", 400) + "</body></html>"
	assets := &assetserver.Options{Assets: fstest.MapFS{"index.html": {Data: []byte(page)}}}
	if err := wails.Run(&options.App{Width: 1440, Height: 860, AssetServer: assets}); err != nil {
		log.Fatal(err)
	}
}
