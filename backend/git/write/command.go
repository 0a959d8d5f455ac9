package write

import "belay/backend/git/internal/run"

// Command is a write that can be shown before it is run.
type Command struct{ command run.Command }

func (c Command) String() string { return c.command.String() }

// Describe shows commands as a person would type them.
func Describe(commands ...Command) []string {
	lines := make([]string, len(commands))
	for i, c := range commands {
		lines[i] = c.String()
	}
	return lines
}
