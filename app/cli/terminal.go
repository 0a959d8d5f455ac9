package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

func confirm(ctx context.Context, cmd *cobra.Command, question string) bool {
	cmd.PrintErr("\n", question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no input is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printOutcome prints the JSON that a program expects even of a failure, and passes
// that failure on.
func printOutcome(out io.Writer, value any, failed error) error {
	if err := printJSON(out, value); err != nil {
		return err
	}
	return failed
}

// printable keeps a repository's text from moving the cursor or forging a line.
func printable(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) && char != '\t' {
			return unicode.ReplacementChar
		}
		return char
	}, text)
}
