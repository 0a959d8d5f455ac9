package loss

import (
	"iter"
	"maps"
	"strings"
	"unicode"
)

// rewrite is the text of a file that had uncommitted edits, and was then changed again.
type rewrite struct {
	// base is in HEAD, was has the edits, and is came after.
	base, was, is string
}

func (r rewrite) isBinary() bool { return strings.Contains(r.was, "\x00") }

// onlyTakesBack reports whether lines have changed, and only to what HEAD has.
func (r rewrite) onlyTakesBack() bool {
	base := countLines(r.base)
	was := countLines(r.was)
	is := countLines(r.is)
	for line := range is {
		if base[line] == 0 && was[line] == 0 {
			return false
		}
	}
	return !maps.Equal(was, is)
}

// leavesNothing reports whether the edits had added words, and none of them remains.
// A formatter moves words about, but keeps them.
func (r rewrite) leavesNothing() bool {
	base := countWords(r.base)
	is := countWords(r.is)
	hadAdded := false
	for word, times := range countWords(r.was) {
		if times <= base[word] {
			continue
		}
		if is[word] > base[word] {
			return false
		}
		hadAdded = true
	}
	return hadAdded
}

func countLines(text string) map[string]int { return count(strings.Lines(text)) }

func countWords(text string) map[string]int {
	isBreak := func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }
	return count(strings.FieldsFuncSeq(strings.ToLower(text), isBreak))
}

// count ignores blank items, and the space around the others.
func count(items iter.Seq[string]) map[string]int {
	counts := map[string]int{}
	for item := range items {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			counts[trimmed]++
		}
	}
	return counts
}
