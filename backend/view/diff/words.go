package diff

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Span is a part of a line, in UTF-16 code units as JavaScript counts them.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Comparing words is quadratic at worst, so a huge diff gets marks only at its
// start, and a very long line gets none.
const (
	maxMarkedPairs  = 2000
	maxMarkedLength = 1000
)

// markWords pairs each run of removed lines with the added lines after it.
func markWords(hunks []Hunk) {
	budget := maxMarkedPairs
	for _, hunk := range hunks {
		for rest := hunk.Lines; len(rest) > 0; {
			removed := leading(rest, func(l Line) bool { return l.New == 0 })
			added := leading(rest[len(removed):], func(l Line) bool { return l.Old == 0 })
			for i := range min(len(removed), len(added), budget) {
				markPair(&removed[i], &added[i])
				budget--
			}
			rest = rest[max(1, len(removed)+len(added)):]
		}
	}
}

func leading(lines []Line, matches func(Line) bool) []Line {
	count := 0
	for count < len(lines) && matches(lines[count]) {
		count++
	}
	return lines[:count]
}

// Scripts that are written without spaces are compared by character.
var word = regexp.MustCompile(`[\p{Latin}\p{Cyrillic}\p{Greek}\p{Hangul}\pM\d_]+|\s+|.`)

func markPair(before, after *Line) {
	if max(len(before.Text), len(after.Text)) > maxMarkedLength {
		return
	}
	// The library compares runes, so each distinct word becomes one.
	var words []string
	symbols := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for _, w := range word.FindAllString(text, -1) {
			if _, seen := symbols[w]; !seen {
				symbols[w] = rune(len(words))
				words = append(words, w)
			}
			encoded = append(encoded, symbols[w])
		}
		return encoded
	}

	var removed, added marker
	shared := 0
	for _, edit := range diffmatchpatch.New().DiffMainRunes(encode(before.Text), encode(after.Text), false) {
		var text strings.Builder
		for _, symbol := range edit.Text {
			text.WriteString(words[symbol])
		}
		switch edit.Type {
		case diffmatchpatch.DiffDelete:
			removed.mark(text.String())
		case diffmatchpatch.DiffInsert:
			added.mark(text.String())
		case diffmatchpatch.DiffEqual:
			removed.skip(text.String())
			added.skip(text.String())
			shared += len(strings.TrimSpace(text.String()))
		}
	}
	// Marks on lines that have little in common are noise.
	shorter := min(len(strings.TrimSpace(before.Text)), len(strings.TrimSpace(after.Text)))
	if 2*shared >= shorter {
		before.Marks = removed.spans
		after.Marks = added.spans
	}
}

// marker collects the marked parts of one line, from left to right.
type marker struct {
	spans    []Span
	position int
	// joinable is set while only blanks have passed since the last mark.
	joinable bool
}

func (m *marker) mark(text string) {
	if !m.joinable {
		m.spans = append(m.spans, Span{Start: m.position})
	}
	// A blank after a marked word is not what changed.
	m.spans[len(m.spans)-1].End = m.position + utf16Length(cmp.Or(strings.TrimRight(text, " \t"), text))
	m.position += utf16Length(text)
	m.joinable = true
}

func (m *marker) skip(text string) {
	m.position += utf16Length(text)
	m.joinable = m.joinable && strings.TrimSpace(text) == ""
}

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }
