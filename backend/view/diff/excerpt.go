package diff

import (
	"slices"
	"strings"
)

// Excerpt returns the lines from first to last, counted from 1. It cuts a long line, and leaves
// out the middle of many.
func Excerpt(text string, first, last int) []string {
	const mostLines, longestLine = 20, 300
	excerpt := []string{}
	number := 0
	for line := range strings.Lines(text) {
		if number++; number < first || number > last {
			continue
		}
		line = strings.TrimRight(line, "\r\n")
		if len(line) > longestLine {
			line = line[:longestLine] + "…"
		}
		excerpt = append(excerpt, strings.ToValidUTF8(line, "\uFFFD"))
	}
	if len(excerpt) > mostLines {
		return slices.Replace(excerpt, mostLines/2, len(excerpt)-mostLines/2, "…")
	}
	return excerpt
}
