package policy

import "strings"

const (
	// minBlob is longer than any token. Keywords turn up in that much base64 by chance, and would set off every rule.
	minBlob = 16 << 10
	// minBlobLine is the shortest line that base64 is wrapped to.
	minBlobLine = 60
)

// withoutBlobs hides encoded data, in which a secret cannot be found, and which a model cannot read.
func withoutBlobs(text string) string {
	var kept strings.Builder
	var copied, strode int
	for start := 0; len(text)-start >= minBlob; {
		// Most text can be passed over in strides.
		if start >= strode {
			strode = start + minBlob
			if last := strings.LastIndexFunc(text[start:strode], endsBlob); last >= 0 {
				start += last + 1
				strode = start
				continue
			}
		}
		end := start + blobLength(text[start:])
		if end-start >= minBlob && looksRandom(text[start:start+minBlob]) {
			kept.WriteString(text[copied:start])
			kept.WriteString(hide(text[start:end]))
			copied = end
		}
		start = end + 1
	}
	if copied == 0 {
		return text
	}
	return kept.String() + text[copied:]
}

// blobLength measures the base64 that a text begins with, and the full lines of it that follow.
func blobLength(text string) int {
	rest := strings.TrimLeftFunc(text, isBase64)
	for {
		line, isNewLine := cutLineEnd(rest)
		after := strings.TrimLeftFunc(line, isBase64)
		_, isWhole := cutLineEnd(after)
		if !isNewLine || !isWhole || len(line)-len(after) < minBlobLine {
			return len(text) - len(rest)
		}
		rest = after
	}
}

func cutLineEnd(text string) (after string, isFound bool) {
	return strings.CutPrefix(strings.TrimPrefix(text, "\r"), "\n")
}

func isBase64(r rune) bool { return r != '.' && isOfToken(r) }

func endsBlob(r rune) bool { return !isBase64(r) && r != '\n' && r != '\r' }
