package workspace

import (
	"slices"
	"sync"

	"belay/backend/git/write"
)

const maxLogged = 500

// Command is one line of the [Log].
type Command struct {
	// Number counts from 1.
	Number int `json:"number"`
	write.Record
}

// Log is the latest git commands that wrote, with their output. It is kept in
// memory only, since a hook may print anything.
type Log struct {
	mu       sync.Mutex
	commands []Command
	added    int
}

func (l *Log) add(record write.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.added++
	l.commands = append(l.commands[max(0, len(l.commands)+1-maxLogged):], Command{l.added, record})
}

// After lists the commands that follow the one with that number, the oldest first.
func (l *Log) After(number int) []Command {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(append([]Command{}, l.commands...), func(c Command) bool { return c.Number <= number })
}
