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

// keepsTheEdit reports whether most of what the edits did still shows: the words that they
// added, or if there are none, the lines that they added or removed.
func (r rewrite) keepsTheEdit() bool {
	if kept, added := keptOfAdded(countWords(r.base), countWords(r.was), countWords(r.is)); added > 0 {
		return 2*kept > added
	}
	base, was, is := countLines(r.base), countLines(r.was), countLines(r.is)
	if kept, added := keptOfAdded(base, was, is); added > 0 {
		return 2*kept > added
	}
	back, removed := keptOfAdded(was, base, is)
	return 2*back <= removed
}

// keepsEveryLine reports whether the edits added lines, and all that they did to lines still holds.
func (r rewrite) keepsEveryLine() bool {
	base, was, is := countLines(r.base), countLines(r.was), countLines(r.is)
	kept, added := keptOfAdded(base, was, is)
	back, _ := keptOfAdded(was, base, is)
	return added > 0 && kept == added && back == 0
}

// keptOfAdded counts what was has more than base, and how much of that is has too.
func keptOfAdded(base, was, is map[string]int) (kept, added int) {
	for item, times := range was {
		more := max(0, times-base[item])
		added += more
		kept += min(more, max(0, is[item]-base[item]))
	}
	return kept, added
}

// hasHalfOf reports whether a text has at least half of another's lines, by their length.
func hasHalfOf(lines, other map[string]int) bool {
	var shared, all int
	for line, times := range other {
		all += len(line) * times
		shared += len(line) * min(times, lines[line])
	}
	return all > 0 && 2*shared >= all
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
