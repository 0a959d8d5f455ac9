package gittool_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"belay/backend/gittool"
)

// This checks the status, then creates, lists and removes a worktree.
func ExampleRun() {
	dir, remove := newRepository()
	defer remove()
	run := func(req gittool.Request) string {
		result, err := gittool.Run(context.Background(), dir, req)
		if err != nil {
			log.Panic(err)
		}
		return result.Output
	}
	list := gittool.Request{Command: "worktree", Subcommand: "list"}

	fmt.Print(run(gittool.Request{Command: "status"}))
	run(gittool.Request{Command: "worktree", Subcommand: "create", Name: "retry", Path: "trees/retry"})
	fmt.Println("listed:", strings.Contains(run(list), "[retry]"))
	run(gittool.Request{Command: "worktree", Subcommand: "remove", Path: "trees/retry"})
	fmt.Println("listed:", strings.Contains(run(list), "[retry]"))
	// Output:
	// ## main
	// listed: true
	// listed: false
}

func newRepository() (dir string, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	if err == nil {
		err = exec.Command("git", "init", "-b", "main", dir).Run()
	}
	if err == nil {
		err = exec.Command("git", "-C", dir, "-c", "user.name=Example", "-c", "user.email=example@example.com",
			"commit", "--allow-empty", "-m", "Start").Run()
	}
	if err != nil {
		log.Panic(err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }
}
