package policy

import (
	"strings"

	ahocorasick "github.com/BobuSumisu/aho-corasick"
)

// How far the longest assignment reaches from its keyword, which may be in the name or in the token.
const (
	reachBefore = 160
	reachAfter  = 256
)

// keywords finds words in any case.
type keywords struct{ trie *ahocorasick.Trie }

func newKeywords(lowerCase []string) keywords {
	return keywords{trie: ahocorasick.NewTrieBuilder().AddStrings(lowerCase).Build()}
}

// passages returns the parts of a text that are within reach of a keyword. None ends inside a token.
func (k keywords) passages(text string) (passages []string) {
	var start, end int
	k.trie.Walk(lowerASCII(text), func(last, length, _ int64) bool {
		from := max(0, int(last+1-length)-reachBefore)
		if from > end {
			passages = append(passages, text[start:end])
			start = from
		}
		if to := min(len(text), int(last)+reachAfter); to > end {
			end = len(text) - len(strings.TrimLeftFunc(text[to:], isOfToken))
		}
		return true
	})
	return append(passages, text[start:end])
}

func isOfToken(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_.=+/-", r)
}

// lowerASCII keeps each byte in its place, as lowering other letters would not.
func lowerASCII(text string) []byte {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return lower
}
