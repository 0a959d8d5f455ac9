package run

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Command is one git invocation. Its parts are separate fields so that a value
// can never be read as an option.
type Command struct {
	// Name is the subcommand, such as "status" or "stash push".
	Name string
	// Config holds KEY=VALUE settings that override the user's.
	Config []string
	// Flags each begin with a dash, and carry any value in the same word.
	Flags []string
	// Operands are revisions and names. None may begin with a dash.
	Operands []string
	// Text follows the operands as it is. It is only for a command that reads no
	// option after its first operand, as `git config` does not.
	Text []string
	// Paths limit the command to these literal paths. Git reads an empty list
	// as "everything", so a list that is empty but not nil is refused.
	Paths []string

	// Containing limits it, in place of Paths, to the paths that have this text, in any case.
	Containing string
	Env        []string
	Stdin      io.Reader
	// Stdout receives the output as a stream, with no cap, when it is set.
	Stdout io.Writer
	// Stderr also receives the error output as it comes, when it is set.
	Stderr io.Writer
	// MaxOutput replaces the default cap on buffered output, in bytes.
	MaxOutput int
	// Timeout replaces the runner's time limit.
	Timeout time.Duration
	// Accept lists the exit codes other than 0 that are answers, not failures.
	Accept []int
}

func (c Command) arguments() ([]string, error) {
	for _, flag := range c.Flags {
		if !strings.HasPrefix(flag, "-") {
			return nil, fmt.Errorf("git %s: flag %q has no dash", c.Name, flag)
		}
	}
	for _, operand := range c.Operands {
		if operand == "" || strings.HasPrefix(operand, "-") {
			return nil, ErrUnsafeValue.With("value", operand)
		}
	}
	if c.Paths != nil && len(c.Paths) == 0 {
		return nil, fmt.Errorf("git %s: empty path list", c.Name)
	}

	args := append(configArguments(c.Config), strings.Fields(c.Name)...)
	args = slices.Concat(args, c.Flags, c.Operands, c.Text)
	if c.Paths != nil {
		args = append(args, "--")
	}
	if c.Containing != "" {
		return append(args, "--", ":(icase)*"+wildcards.Replace(c.Containing)+"*"), nil
	}
	for _, path := range c.Paths {
		if path == "" {
			return nil, ErrUnsafeValue.With("value", path)
		}
		// --literal-pathspecs would leak into hooks and break their globs.
		args = append(args, ":(literal)"+path)
	}
	return args, nil
}

var wildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

func configArguments(settings []string) []string {
	var args []string
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// Records joins items into standard input, ending each with terminator.
func Records[S ~string](items []S, terminator byte) io.Reader {
	var input strings.Builder
	for _, item := range items {
		input.WriteString(string(item))
		input.WriteByte(terminator)
	}
	return strings.NewReader(input.String())
}

// String writes the command as a person would type it in a POSIX shell.
func (c Command) String() string {
	args, err := c.arguments()
	if err != nil {
		return err.Error()
	}
	words := []string{"git"}
	for _, arg := range args {
		if !plainWord.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
