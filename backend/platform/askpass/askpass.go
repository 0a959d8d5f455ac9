// Package askpass carries the questions of git and ssh to the window.
//
// They start Belay itself as their askpass program. That second process passes
// the question to the first, over a socket that exists for one command only.
package askpass

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const (
	socketVariable = "BELAY_ASKPASS"
	maxPromptBytes = 16 << 10
)

// Kind says how to ask.
type Kind string

// The kinds of question.
const (
	Secret Kind = "secret"
	Plain  Kind = "plain"
	// Confirm is answered with "yes", or refused.
	Confirm Kind = "confirm"
)

// Question is a prompt in git's or ssh's own words.
type Question struct {
	Prompt string `json:"prompt"`
	Kind   Kind   `json:"kind"`
	// Again is set if the answer just given to it was not accepted.
	Again bool `json:"again"`
}

// request is a question with the process that asks it.
type request struct {
	Question Question
	Asker    int
}

// Ask returns the user's answer, or false if they refuse.
type Ask func(ctx context.Context, question Question) (answer string, ok bool)

// Serve answers until stop is called. env makes a command ask through it.
func Serve(ctx context.Context, ask Ask) (env []string, stop func(), err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	dir, err := os.MkdirTemp("", "belay-ask-") // only the user can enter it
	if err != nil {
		return nil, nil, err
	}
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		_ = os.Remove(dir)
		return nil, nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	go func() {
		var last request
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			last = answer(ctx, conn, ask, last)
		}
	}()
	env = []string{
		socketVariable + "=" + socket,
		"GIT_ASKPASS=" + program,
		"SSH_ASKPASS=" + program,
		"SSH_ASKPASS_REQUIRE=force",
	}
	return env, func() {
		cancel()
		_ = listener.Close()
		_ = os.RemoveAll(dir)
	}, nil
}

// answer serves one request, and returns it.
func answer(ctx context.Context, conn net.Conn, ask Ask, last request) request {
	defer conn.Close()
	var asked request
	if json.NewDecoder(io.LimitReader(conn, maxPromptBytes)).Decode(&asked) != nil {
		return request{}
	}
	// Ssh says nothing of a wrong passphrase: it only asks again. Another process
	// that asks the same, as for the next submodule, has not been answered yet.
	question := asked.Question
	question.Again = asked == last
	if text, ok := ask(ctx, question); ok {
		_ = json.NewEncoder(conn).Encode(text) // if it fails, so does the command
	}
	return asked
}

// ExitIfAsked does the whole job of a process that was started as an askpass
// program. In any other it returns at once. A hook inherits the variable, so the
// arguments must look like a prompt too.
func ExitIfAsked() {
	socket := os.Getenv(socketVariable)
	if socket == "" || len(os.Args) != 2 || !strings.ContainsAny(os.Args[1], " :") {
		return
	}
	// Ssh only wants this shown, as when a security key is to be touched.
	if os.Getenv("SSH_ASKPASS_PROMPT") == "none" {
		os.Exit(0)
	}
	text, err := forward(socket, request{Question: classify(os.Args[1]), Asker: os.Getppid()})
	if err != nil {
		os.Exit(1)
	}
	fmt.Println(text)
	os.Exit(0)
}

// forward passes a request to the window. It fails if the user refuses.
func forward(socket string, asked request) (text string, err error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(asked); err != nil {
		return "", err
	}
	err = json.NewDecoder(conn).Decode(&text)
	return text, err
}

func classify(prompt string) Question {
	question := Question{Prompt: strings.TrimSpace(prompt), Kind: Secret}
	switch {
	case strings.Contains(prompt, "(yes/no"), os.Getenv("SSH_ASKPASS_PROMPT") == "confirm":
		question.Kind = Confirm
	case strings.HasPrefix(prompt, "Username for "):
		question.Kind = Plain
	}
	return question
}
