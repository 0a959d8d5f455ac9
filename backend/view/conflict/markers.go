package conflict

import (
	"regexp"
	"slices"
	"strings"
)

// Part is a stretch of a conflicted file: settled text, or a block.
type Part struct {
	Text  string `json:"text"`
	Block *Block `json:"block,omitempty"`
}

// Block is one place where the sides disagree.
type Block struct {
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
}

// Git lengthens the markers for some renames, and on request.
var opening = regexp.MustCompile(`^(<{7,})[ \n]`)

// maxMarkers bounds the work of [split], which searches both sides for each.
const maxMarkers = 4000

func countMarkers(text string) int {
	return strings.Count(text, "\n<<<<<<<") + strings.Count(text, "\n=======")
}

// split finds the blocks of text, which has line feeds for line endings. A line
// such as ======= can be content too, so the two sides' own texts decide.
func split(text, ours, theirs string) []Part {
	parts := []Part{}
	settled := 0
	lines := slices.Collect(strings.Lines(text))
	flush := func(end int) {
		if end > settled {
			parts = append(parts, Part{Text: strings.Join(lines[settled:end], "")})
		}
	}
	for i := 0; i < len(lines); i++ {
		block, length := readBlock(lines[i:], ours, theirs)
		if block == nil {
			continue
		}
		flush(i)
		if i+length == len(lines) {
			block.Ours = asEnding(block.Ours, ours)
			block.Theirs = asEnding(block.Theirs, theirs)
		}
		parts = append(parts, Part{Block: block})
		settled = i + length
		i = settled - 1
	}
	flush(len(lines))
	return parts
}

// readBlock returns the block that lines start with, if any, and its length.
func readBlock(lines []string, ours, theirs string) (*Block, int) {
	match := opening.FindStringSubmatch(lines[0])
	if match == nil {
		return nil, 0
	}
	marker := func(char string) string { return strings.Repeat(char, len(match[1])) }
	startsWith := func(char string) func(string) bool {
		return func(line string) bool {
			return strings.HasPrefix(line, marker(char)+" ") || strings.TrimSuffix(line, "\n") == marker(char)
		}
	}
	end := slices.IndexFunc(lines, startsWith(">"))
	whole := strings.Join(lines[:end+1], "")
	if strings.Contains(ours, whole) || strings.Contains(theirs, whole) {
		return nil, 0 // it never closes, or it is an example that a side really holds
	}

	var best *Block
	base := slices.IndexFunc(lines[:end], startsWith("|"))
	for i := max(base, 1); i < end; i++ {
		if lines[i] != marker("=")+"\n" {
			continue
		}
		block := &Block{Ours: strings.Join(lines[1:i], ""), Theirs: strings.Join(lines[i+1:end], "")}
		if base > 0 {
			block.Ours = strings.Join(lines[1:base], "")
		}
		if strings.Contains(ours+"\n", block.Ours) && strings.Contains(theirs+"\n", block.Theirs) {
			return block, end + 1
		}
		if best == nil {
			best = block // the user has edited inside it
		}
	}
	return best, end + 1
}

// asEnding takes back the line ending that git adds before a marker, where the
// side's file has none.
func asEnding(last, whole string) string {
	trimmed := strings.TrimSuffix(last, "\n")
	if !strings.HasSuffix(whole, "\n") && strings.HasSuffix(whole, trimmed) {
		return trimmed
	}
	return last
}
