// Belay-cli is Belay's subcommands without the window, for servers, hooks and
// Windows consoles.
package main

import (
	"os"

	"belay/app/cli"
)

func main() { os.Exit(cli.Run("belay-cli", nil)) }
