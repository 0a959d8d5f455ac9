package run

import (
	"fmt"
	"strings"
)

// Each of escapedChars is written as a backslash and the letter at the same position.
const (
	escapedChars  = "\a\b\t\n\v\f\r\"\\"
	escapeLetters = `abtnvfr"\`
)

// Quote writes name in git's C style, as under core.quotePath=false.
func Quote(name string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, char := range []byte(name) {
		escape := strings.IndexByte(escapedChars, char)
		switch {
		case escape >= 0:
			quoted.Write([]byte{'\\', escapeLetters[escape]})
		case char < ' ' || char == 0x7f:
			fmt.Fprintf(&quoted, `\%03o`, char)
		default:
			quoted.WriteByte(char)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// QuoteIfNeeded leaves a name bare where git would.
func QuoteIfNeeded(name string) string {
	quoted := Quote(name)
	if len(quoted) > len(name)+len(`""`) {
		return quoted
	}
	return name
}
