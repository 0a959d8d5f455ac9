package run

import (
	"fmt"
	"strings"
)

// Quote writes name in git's C style, as under core.quotePath=false.
func Quote(name string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, char := range []byte(name) {
		if i := strings.IndexByte("\a\b\t\n\v\f\r\"\\", char); i >= 0 {
			quoted.Write([]byte{'\\', `abtnvfr"\`[i]})
		} else if char < ' ' || char == 0x7f {
			fmt.Fprintf(&quoted, `\%03o`, char)
		} else {
			quoted.WriteByte(char)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// QuoteIfNeeded leaves a name bare where git would.
func QuoteIfNeeded(name string) string {
	if quoted := Quote(name); len(quoted) > len(name)+2 {
		return quoted
	}
	return name
}
