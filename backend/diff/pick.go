package diff

import (
	"bytes"
	"slices"
	"strings"
)

// Script is both versions of a file, byte for byte, and how their lines line up.
type Script struct {
	// Old and New hold each line with its ending.
	Old, New []string
	// Mode is the newer version's, if there is one, and Versions as in [File].
	Mode, Versions string
	// signs has a space, a minus or a plus for each step through the two.
	signs []byte
}

// ParseScript reads a patch that holds every line of one file.
func ParseScript(whole []byte) Script {
	header, body, _ := bytes.Cut(whole, []byte("\n@@ "))
	var headers parser
	for line := range strings.Lines(string(header)) {
		headers.readHeader(line)
	}
	s := Script{Mode: headers.mode, Versions: Parse(whole, Options{}).Versions}
	lines := slices.Collect(strings.Lines(string(body)))
	for i := 1; i < len(lines); i++ {
		sign, text := lines[i][0], lines[i][1:]
		if i+1 < len(lines) && lines[i+1][0] == '\\' {
			text = strings.TrimSuffix(text, "\n")
			i++
		}
		if sign != '+' {
			s.Old = append(s.Old, text)
		}
		if sign != '-' {
			s.New = append(s.New, text)
		}
		s.signs = append(s.signs, sign)
	}
	return s
}

// Apply returns the old version with only some changes made. Lines go by their numbers
// in the old and the new version.
func (s Script) Apply(removed, added []int) []byte {
	return s.compose(isAmong(removed, true), isAmong(added, true))
}

// Revert returns the new version with only some changes taken back.
func (s Script) Revert(removed, added []int) []byte {
	return s.compose(isAmong(removed, false), isAmong(added, false))
}

func isAmong(numbers []int, want bool) func(int) bool {
	set := make(map[int]bool, len(numbers))
	for _, number := range numbers {
		set[number-1] = true
	}
	return func(index int) bool { return set[index] == want }
}

func (s Script) compose(removes, adds func(index int) bool) []byte {
	var lines []string
	for signs, o, n := s.signs, 0, 0; len(signs) > 0; {
		if signs[0] == ' ' {
			lines = append(lines, s.New[n])
			signs, o, n = signs[1:], o+1, n+1
			continue
		}
		olds := len(signs) - len(bytes.TrimLeft(signs, "-"))
		news := len(signs[olds:]) - len(bytes.TrimLeft(signs[olds:], "+"))
		var kept, added, inPlace []string
		isPaired := olds == news
		for i := range max(olds, news) {
			if i < olds && !removes(o+i) {
				kept, inPlace = append(kept, s.Old[o+i]), append(inPlace, s.Old[o+i])
			}
			if i < news && adds(n+i) {
				added, inPlace = append(added, s.New[n+i]), append(inPlace, s.New[n+i])
			}
			isPaired = isPaired && removes(o+i) == adds(n+i)
		}
		// A line that replaces another belongs in its place, not after the whole run.
		if isPaired {
			lines = append(lines, inPlace...)
		} else {
			lines = append(append(lines, kept...), added...)
		}
		signs, o, n = signs[olds+news:], o+olds, n+news
	}
	return joinLines(lines)
}

// joinLines ends a line that was the last and no longer is, as its neighbour ends.
func joinLines(lines []string) []byte {
	content := []byte{}
	for i, line := range lines {
		if content = append(content, line...); i == len(lines)-1 || strings.HasSuffix(line, "\n") {
			continue
		}
		if strings.HasSuffix(lines[i+1], "\r\n") || i > 0 && strings.HasSuffix(lines[i-1], "\r\n") {
			content = append(content, '\r')
		}
		content = append(content, '\n')
	}
	return content
}
