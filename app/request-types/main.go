// Request-types writes the TypeScript types of every operation's request to the file
// that it is given. Wails cannot, since the arguments are no fields of [plan.Request].
package main

import (
	"log"
	"os"

	_ "belay/backend/ops/all" // so that every operation has a signature
	"belay/backend/plan"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: request-types FILE")
	}
	source, err := generate(plan.Signatures())
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], []byte(source), 0o644); err != nil {
		log.Fatal(err)
	}
}
