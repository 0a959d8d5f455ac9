package workspace

import (
	"sync"

	"belay/backend/git/write"
)

const maxLogged = 500

// Command is one line of the [Log].
type Command = write.Record

// Log is the latest git commands that wrote, with their output. It is kept in
// memory only, since a hook may print anything.
type Log struct {
	mu       sync.Mutex
	commands []Command
}

func (l *Log) add(command Command) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.commands = append(l.commands[max(0, len(l.commands)+1-maxLogged):], command)
}

// Commands lists the oldest first.
func (l *Log) Commands() []Command {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]Command{}, l.commands...)
}
