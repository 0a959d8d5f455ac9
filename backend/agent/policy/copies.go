package policy

import "strings"

// minTellingLine is the length below which a line says nothing of where it is from.
const minTellingLine = 8

// lineSet is a text as the set of its telling lines.
type lineSet struct {
	lines map[string]bool
	size  int
}

func lineSetOf(text string) lineSet {
	l := lineSet{lines: map[string]bool{}}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) >= minTellingLine && !l.lines[line] {
			l.lines[line] = true
			l.size += len(line)
		}
	}
	return l
}

// resembles is git's own test of a rename: half of the larger text is shared.
// Git does not apply it to a file that it does not track.
func (l lineSet) resembles(other lineSet) bool {
	shared := 0
	for line := range l.lines {
		if other.lines[line] {
			shared += len(line)
		}
	}
	return shared > 0 && 2*shared >= max(l.size, other.size)
}
