package conflict

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"belay/backend/fault"
)

// Faults in turning text back into a file.
const (
	ErrWrongEncoding fault.Code = "wrong_encoding"
	ErrUnencodable   fault.Code = "unencodable"
)

const byteOrderMark = "\uFEFF"

// codec turns one file's bytes into text and back.
type codec struct {
	name string
	encoding.Encoding
}

// encodingsByMark maps each byte order mark to the encoding that it stands for.
var encodingsByMark = map[string]string{
	"\xff\xfe":    "utf-16le",
	"\xfe\xff":    "utf-16be",
	byteOrderMark: "utf-8",
}

// newCodec goes by the file's byte order mark, or else by name.
func newCodec(content []byte, name string) (codec, error) {
	for mark, marked := range encodingsByMark {
		if bytes.HasPrefix(content, []byte(mark)) {
			name = marked
		}
	}
	found, err := htmlindex.Get(name)
	if err != nil {
		return codec{}, ErrWrongEncoding.With("encoding", name)
	}
	return codec{name: name, Encoding: found}, nil
}

// decode fails unless the text would be saved as the same bytes.
func (c codec) decode(content []byte) (string, error) {
	text, err := c.NewDecoder().Bytes(content)
	again, _ := c.NewEncoder().Bytes(text) // a failure shows as a difference
	if err != nil || !bytes.Equal(again, content) {
		return "", ErrWrongEncoding.With("encoding", c.name)
	}
	return string(text), nil
}

func (c codec) encode(text string) ([]byte, error) {
	content, err := c.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return nil, ErrUnencodable.With("encoding", c.name)
	}
	return content, nil
}

// editable is text as an editor holds it.
func editable(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
}

// inFormOf undoes [editable]. A line of original keeps its own ending, and a new
// line takes that of the line which it replaces or follows.
func inFormOf(original, edited string) string {
	var result strings.Builder
	if rest, marked := strings.CutPrefix(original, byteOrderMark); marked {
		original = rest
		result.WriteString(byteOrderMark)
	}
	if !strings.Contains(original, "\r\n") {
		return result.String() + edited
	}

	// The library compares runes, so each distinct line becomes one.
	symbols := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for line := range strings.Lines(text) {
			if _, seen := symbols[line]; !seen {
				symbols[line] = rune(0x10000 + len(symbols))
			}
			encoded = append(encoded, symbols[line])
		}
		return encoded
	}
	old := slices.Collect(strings.Lines(original))
	now := slices.Collect(strings.Lines(edited))
	isCRLF := strings.HasSuffix(old[0], "\r\n")
	for _, edit := range diffmatchpatch.New().DiffMainRunes(encode(editable(original)), encode(edited), false) {
		for range utf8.RuneCountInString(edit.Text) {
			if edit.Type != diffmatchpatch.DiffInsert {
				if strings.HasSuffix(old[0], "\n") {
					isCRLF = strings.HasSuffix(old[0], "\r\n")
				}
				old = old[1:]
			}
			if edit.Type == diffmatchpatch.DiffDelete {
				continue
			}
			if isCRLF {
				now[0] = strings.Replace(now[0], "\n", "\r\n", 1)
			}
			result.WriteString(now[0])
			now = now[1:]
		}
	}
	return result.String()
}
