package anchor_test

import (
	"cmp"
	"strings"
	"testing"

	"belay/backend/review/anchor"
)

func TestALineIsFoundOrGivenUp(t *testing.T) {
	t.Parallel()
	// Lines are written with a space between them, and the span is marked with stars.
	for name, test := range map[string]struct {
		before, after string
		want          anchor.Place
	}{
		"lines come above it":       {"a *b c", "x y a b c", at(4)},
		"both neighbours change":    {"a *b c", "x b y", at(2)},
		"it is indented":            {"a *b c", "a if \tb end c", at(3)},
		"its line endings change":   {"a *b c", "a\r b\r c\r", at(2)},
		"its block moves":           {"f *ret g h i j", "g h i j f ret", at(6)},
		"a telling line moves":      {"*a-line-that-nobody-writes-twice b c d", "b c d a-line-that-nobody-writes-twice", at(4)},
		"its twin above goes":       {"f ret g *ret h", "f g ret h", at(3)},
		"a twin comes above it":     {"g *ret h", "f ret g ret h", at(4)},
		"it is rewritten":           {"a *b c", "a x y c", anchor.Place{Near: 3}},
		"it goes, its twin stays":   {"f ret g *ret h", "f ret g h", anchor.Place{Near: 3}},
		"one of two in a row goes":  {"a *ret ret b", "a ret b", anchor.Place{Near: 2}},
		"a like line comes far off": {"a *ret b c d e", "a b c d ret e", anchor.Place{Near: 1}},
		"a range is kept":           {"a *b *c d", "x a b c d", anchor.Place{Span: anchor.Span{First: 3, Last: 4}}},
		"a range is split":          {"a *b *c d", "a b x c d", anchor.Place{Near: 4}},
		"the file is emptied":       {"a *b", "", anchor.Place{}},
	} {
		var span anchor.Span
		for i, line := range strings.Split(test.before, " ") {
			if strings.HasPrefix(line, "*") {
				span = anchor.Span{First: cmp.Or(span.First, i+1), Last: i + 1}
			}
		}
		asText := strings.NewReplacer(" ", "\n", "*", "").Replace
		if got := anchor.Follow(asText(test.before), asText(test.after), span); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func at(line int) anchor.Place { return anchor.Place{Span: anchor.Span{First: line, Last: line}} }
