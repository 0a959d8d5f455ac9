// Package diff turns one file's unified diff into rows to show.
package diff

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// MaxLineLength is the number of bytes of a line that are shown by default.
const MaxLineLength = 5000

// File is the difference between two versions of a file.
type File struct {
	Hunks   []Hunk `json:"hunks"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
	// TooLarge is set, and nothing else, for a patch that was not read.
	TooLarge bool `json:"tooLarge"`
	// HasLongLines is set if any line is clipped.
	HasLongLines bool `json:"hasLongLines,omitempty"`
	// Undecoded is set if some bytes are not text in the encoding that was used.
	Undecoded bool `json:"undecoded,omitempty"`
	// OldMode and NewMode are set if the mode changed.
	OldMode string `json:"oldMode,omitempty"`
	NewMode string `json:"newMode,omitempty"`
	// Versions names the two versions by their ids. It is absent unless lines can be
	// picked from this diff.
	Versions string `json:"versions,omitempty"`
	// NewEndings is "LF" or "CRLF" if only line endings changed.
	NewEndings string `json:"newEndings,omitempty"`
	// Pointer is set if the file only stands for content that is elsewhere.
	Pointer *Pointer `json:"pointer,omitempty"`
}

// Lines are those of all hunks, in order.
func (f File) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, hunk := range f.Hunks {
			for _, line := range hunk.Lines {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// Options say how to read a patch. The zero value is for UTF-8.
type Options struct {
	Encoding      encoding.Encoding
	MaxLineLength int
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
	// CRLF is set if the line ends so.
	CRLF bool `json:"crlf,omitempty"`
	// Unterminated is set on a last line that has no line ending.
	Unterminated bool `json:"unterminated,omitempty"`
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)`)

// Parse reads a patch of one file. A change of type, such as from a file to a
// link, comes as two sections, and their hunks are joined.
func Parse(patch []byte, options Options) File {
	p := parser{file: File{Hunks: []Hunk{}}, Options: options}
	for line := range bytes.Lines(patch) {
		p.read(strings.TrimSuffix(string(line), "\n"))
	}
	markWords(p.file.Hunks)
	p.file.NewEndings = newEndings(p.file)
	p.file.Pointer = pointerIn(p.file, p.mode)
	if p.sections != 1 || !strings.HasPrefix(p.mode, "100") || p.file.Pointer != nil || p.file.Binary {
		p.file.Versions = ""
	}
	return p.file
}

type parser struct {
	Options
	file File
	// hunk is nil while the header of a section is being read.
	hunk             *Hunk
	nextOld, nextNew int
	sections         int
	// mode is the newer version's, if there is one.
	mode string
}

func (p *parser) read(line string) {
	switch {
	case strings.HasPrefix(line, "diff --git "):
		p.hunk = nil
		p.sections++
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
	words := strings.Fields(line)
	switch {
	case len(words) < 2:
	case words[0] == "index":
		p.file.Versions = words[1]
		if len(words) > 2 {
			p.mode = words[2]
		}
	case strings.HasPrefix(line, "old mode "):
		p.file.OldMode = words[len(words)-1]
	case strings.HasPrefix(line, "new mode "):
		p.file.NewMode = words[len(words)-1]
		p.mode = words[len(words)-1]
	case strings.HasPrefix(line, "new file mode "), strings.HasPrefix(line, "deleted file mode "):
		p.mode = words[len(words)-1]
	case strings.HasPrefix(line, "Binary files "):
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
	p.file.Hunks = append(p.file.Hunks, Hunk{Heading: strings.ToValidUTF8(p.decoded(header[3]), ""), Lines: []Line{}})
	p.hunk = &p.file.Hunks[len(p.file.Hunks)-1]
}

func (p *parser) addLine(sign byte, text string) {
	var line Line
	text, line.CRLF = strings.CutSuffix(text, "\r")
	text = p.decoded(text)
	p.file.Undecoded = p.file.Undecoded || !utf8.ValidString(text)
	limit := cmp.Or(p.MaxLineLength, MaxLineLength)
	line.Text = strings.ToValidUTF8(text[:min(len(text), limit)], "\uFFFD")
	line.Clipped = len(text) > limit
	p.file.HasLongLines = p.file.HasLongLines || line.Clipped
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

func (p *parser) decoded(text string) string {
	if p.Encoding != nil {
		text, _ = p.Encoding.NewDecoder().String(text) // it replaces what it cannot read
	}
	return text
}
