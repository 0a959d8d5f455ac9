// Belay is a Git client for people who work beside AI.
package main

import (
	"embed"
	"os"

	"belay/app"
	"belay/app/cli"
)

//go:embed all:frontend/dist
var frontend embed.FS

func main() {
	os.Exit(cli.Run("belay", func(path string) error { return app.Run(frontend, cli.Version(), path) }))
}
