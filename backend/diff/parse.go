// Package diff turns one file's unified diff into rows to show.
package diff

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

// MaxLineLength is the number of bytes of a line that are shown.
const MaxLineLength = 5000

// File is the difference between two versions of a file.
type File struct {
	Hunks   []Hunk `json:"hunks"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
	// TooLarge is set, and nothing else, for a patch that was not read.
	TooLarge bool `json:"tooLarge"`
	// OldMode and NewMode are set if the mode changed.
	OldMode string `json:"oldMode,omitempty"`
	NewMode string `json:"newMode,omitempty"`
}

// Hunk is a run of changed lines with their context.
type Hunk struct {
	// Heading is the function or section that the hunk is in, if git found one.
	Heading string `json:"heading"`
	Lines   []Line `json:"lines"`
}

// Line is one row. A number is 0 on the side that lacks the line.
type Line struct {
	Old int `json:"old,omitempty"`
	New int `json:"new,omitempty"`
	// Text has no line ending.
	Text string `json:"text"`
	// Marks are the changed words.
	Marks []Span `json:"marks,omitempty"`
	// Clipped is set if the line goes on past Text.
	Clipped bool `json:"clipped,omitempty"`
	// Unterminated is set on a last line that has no line ending.
	Unterminated bool `json:"unterminated,omitempty"`
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)`)

// Parse reads a patch of one file. A change of type, such as from a file to a
// link, comes as two sections, and their hunks are joined.
func Parse(patch []byte) File {
	p := parser{file: File{Hunks: []Hunk{}}}
	for raw := range bytes.Lines(patch) {
		p.read(strings.TrimSuffix(strings.TrimSuffix(string(raw), "\n"), "\r"))
	}
	markWords(p.file.Hunks)
	return p.file
}

type parser struct {
	file File
	// hunk is nil while the header of a section is being read.
	hunk             *Hunk
	nextOld, nextNew int
}

func (p *parser) read(line string) {
	switch {
	case strings.HasPrefix(line, "diff --git "):
		p.hunk = nil
	case strings.HasPrefix(line, "@@"):
		p.startHunk(line)
	case p.hunk == nil:
		p.readHeader(line)
	case strings.HasPrefix(line, `\`):
		if last := len(p.hunk.Lines) - 1; last >= 0 {
			p.hunk.Lines[last].Unterminated = true
		}
	case line != "":
		p.addLine(line[0], line[1:])
	}
}

func (p *parser) readHeader(line string) {
	if mode, ok := strings.CutPrefix(line, "old mode "); ok {
		p.file.OldMode = mode
	} else if mode, ok := strings.CutPrefix(line, "new mode "); ok {
		p.file.NewMode = mode
	} else if strings.HasPrefix(line, "Binary files ") {
		p.file.Binary = true
	}
}

func (p *parser) startHunk(line string) {
	header := hunkHeader.FindStringSubmatch(line)
	if header == nil {
		return
	}
	p.nextOld, _ = strconv.Atoi(header[1]) // the pattern admits only digits
	p.nextNew, _ = strconv.Atoi(header[2])
	p.file.Hunks = append(p.file.Hunks, Hunk{Heading: displayable(header[3]), Lines: []Line{}})
	p.hunk = &p.file.Hunks[len(p.file.Hunks)-1]
}

func (p *parser) addLine(sign byte, text string) {
	line := Line{Text: displayable(text[:min(len(text), MaxLineLength)]), Clipped: len(text) > MaxLineLength}
	if sign == '+' {
		p.file.Added++
	} else {
		line.Old = p.nextOld
		p.nextOld++
	}
	if sign == '-' {
		p.file.Removed++
	} else {
		line.New = p.nextNew
		p.nextNew++
	}
	p.hunk.Lines = append(p.hunk.Lines, line)
}

func displayable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
