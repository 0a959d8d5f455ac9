package diff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Script is both versions of a file, byte for byte, and how their lines line up.
type Script struct {
	// Old and New hold each line with its ending.
	Old, New []string
	// Mode is the older version's, if there is one, since a change of mode is not
	// a line. Versions names the two by their ids, if lines can be picked from them.
	Mode, Versions string
	// signs has a space, a minus or a plus for each line of the patch.
	signs []byte
}

// ParseScript reads a patch that holds every line of one file.
func ParseScript(whole []byte) Script {
	header, body, _ := bytes.Cut(whole, []byte("\n@@ "))
	var headers parser
	for line := range strings.Lines(string(header)) {
		headers.readHeader(line)
	}
	s := Script{Mode: cmp.Or(headers.file.OldMode, headers.mode), Versions: Parse(whole, Options{}).Versions}
	lines := slices.Collect(strings.Lines(string(body)))
	for i := 1; i < len(lines); i++ {
		sign := lines[i][0]
		text := lines[i][1:]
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

// LineRange is some neighbouring lines, by their indexes. End is past the last.
type LineRange struct{ Start, End int }

// Len counts the lines.
func (s LineRange) Len() int { return s.End - s.Start }

// Numbers lists the lines, counted from 1.
func (s LineRange) Numbers() (numbers []int) {
	for index := s.Start; index < s.End; index++ {
		numbers = append(numbers, index+1)
	}
	return numbers
}

// Edit is changed lines with no unchanged one between them.
type Edit struct{ Old, New LineRange }

// Edits lists them in order.
func (s Script) Edits() (edits []Edit) {
	var nextOld, nextNew int
	for signs := s.signs; len(signs) > 0; {
		same := countLeading(signs, " ")
		olds := countLeading(signs[same:], "-")
		news := countLeading(signs[same+olds:], "+")
		edit := Edit{Old: LineRange{nextOld + same, nextOld + same + olds}, New: LineRange{nextNew + same, nextNew + same + news}}
		if olds+news > 0 {
			edits = append(edits, edit)
		}
		signs = signs[max(same+olds+news, 1):]
		nextOld = edit.Old.End
		nextNew = edit.New.End
	}
	return edits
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
	var nextOld, nextNew int
	signs := s.signs
	for len(signs) > 0 {
		if signs[0] == ' ' {
			lines = append(lines, s.New[nextNew])
			signs = signs[1:]
			nextOld++
			nextNew++
			continue
		}
		olds := countLeading(signs, "-")
		news := countLeading(signs[olds:], "+")
		// Row by row, as the side-by-side view pairs them.
		for i := range max(olds, news) {
			if i < olds && !removes(nextOld+i) {
				lines = append(lines, s.Old[nextOld+i])
			}
			if i < news && adds(nextNew+i) {
				lines = append(lines, s.New[nextNew+i])
			}
		}
		signs = signs[olds+news:]
		nextOld += olds
		nextNew += news
	}
	return joinLines(lines, s.lastEnding())
}

func countLeading(signs []byte, sign string) int {
	return len(signs) - len(bytes.TrimLeft(signs, sign))
}

// lastEnding is the line ending that the file uses nearest to its end.
func (s Script) lastEnding() string {
	for _, version := range [][]string{s.New, s.Old} {
		for _, line := range slices.Backward(version) {
			if strings.HasSuffix(line, "\r\n") {
				return "\r\n"
			}
			if strings.HasSuffix(line, "\n") {
				return "\n"
			}
		}
	}
	return "\n"
}

// joinLines gives an ending to a line that was the last and no longer is.
func joinLines(lines []string, ending string) []byte {
	content := []byte{}
	for i, line := range lines {
		content = append(content, line...)
		if i < len(lines)-1 && !strings.HasSuffix(line, "\n") {
			content = append(content, ending...)
		}
	}
	return content
}
