// Package anchor follows lines of a file into a later version of it.
package anchor

import (
	"slices"
	"strings"
	"unicode"

	"belay/backend/view/diff"
)

// Span is some consecutive lines, counted from 1.
type Span struct{ First, Last int }

// Place is where a span is in a later version of its file.
type Place struct {
	// Span is zero if its lines have changed or gone, or cannot be told from others like them.
	Span
	// Near is then the last line of what stands in their place.
	Near int
}

// Follow finds a span again. It goes by the lines' text, whatever their indentation, and where
// that is repeated, by the lines around it. When in doubt it finds nothing.
func Follow(before, after string, span Span) Place {
	old := linesOf(before)
	current := linesOf(after)
	if span.First < 1 || span.Last < span.First || span.Last > len(old) {
		return Place{}
	}
	if before == after {
		return Place{Span: span}
	}
	length := span.Last - span.First + 1
	start := span.First - 1
	kept := diff.Kept(old, current)

	found := search{from: old, to: current, start: start, length: length}.find(kept[start])
	// Two lines that were alike cannot both have become the one that is left.
	if found >= 0 && (search{from: current, to: old, start: found, length: length}).find(start) == start {
		return Place{Span: Span{First: found + 1, Last: found + length}}
	}
	for _, position := range kept[span.Last:] {
		if position >= 0 {
			return Place{Near: max(position, 1)}
		}
	}
	return Place{Near: len(current)}
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

const (
	// telling is the length from which a text is unlikely to be written twice by chance.
	telling = 20
	// farthest is how many lines of context are looked at, on each side.
	farthest = 200
)

// search looks for some lines of one version in another. Positions count from 0.
type search struct {
	from, to      []string
	start, length int
}

// find returns their position, or -1. expected is the one that a diff gives them.
func (s search) find(expected int) int {
	sought := s.from[s.start : s.start+s.length]
	own := occurrences(s.from, sought)
	others := occurrences(s.to, sought)
	isUnique := len(own) == 1 && len(others) == 1
	if isUnique && (others[0] == expected || len(strings.Join(sought, "")) >= telling) {
		return others[0]
	}
	above := s.byContext(own, others, func(distance int) int { return -distance })
	below := s.byContext(own, others, func(distance int) int { return s.length - 1 + distance })
	if above >= 0 && below >= 0 && above != below {
		return -1
	}
	return max(above, below)
}

// byContext takes in more and more lines on one side, until just one place is left in each version.
func (s search) byContext(own, others []int, offsetAt func(distance int) int) int {
	own = slices.Clone(own)
	others = slices.Clone(others)
	for distance := 1; distance <= farthest && len(others) > 0; distance++ {
		offset := offsetAt(distance)
		wanted := lineAt(s.from, s.start+offset)
		own = slices.DeleteFunc(own, func(position int) bool { return lineAt(s.from, position+offset) != wanted })
		others = slices.DeleteFunc(others, func(position int) bool { return lineAt(s.to, position+offset) != wanted })
		if len(own) == 1 && len(others) == 1 && hasWords(wanted) {
			return others[0]
		}
	}
	return -1
}

// beyond stands for what lies before a file's first line and after its last. No line is like it.
const beyond = "\nbeyond"

func lineAt(lines []string, position int) string {
	if position < 0 || position >= len(lines) {
		return beyond
	}
	return lines[position]
}

// hasWords is false for a blank line or a bracket, which say nothing of a place.
func hasWords(line string) bool {
	return strings.ContainsFunc(line, func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) })
}

func occurrences(lines, sought []string) (positions []int) {
	for position := range max(0, len(lines)-len(sought)+1) {
		if slices.Equal(lines[position:position+len(sought)], sought) {
			positions = append(positions, position)
		}
	}
	return positions
}
