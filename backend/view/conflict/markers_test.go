package conflict

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzSplit(f *testing.F) {
	f.Add("a\n<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> topic\nz\n", "a\nours\nz\n", "a\ntheirs\nz\n")
	f.Add("<<<<<<<< x\nTitle\n========\n========\n>>>>>>>>", "Title\n========", "")
	f.Add("<<<<<<<\n>>>>>>>\n=======\n<<<<<<<\n", "", "")
	isMarker := regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})`).MatchString
	f.Fuzz(func(t *testing.T, text, ours, theirs string) {
		var kept strings.Builder
		for _, part := range split(text, ours, theirs) {
			if kept.WriteString(part.Text); part.Block != nil {
				kept.WriteString(part.Block.Ours + part.Block.Theirs)
			}
		}
		for line := range strings.Lines(text) {
			// Only the markers and a base section may go.
			if !isMarker(line) && !strings.Contains(text, "|||||||") && !strings.Contains(kept.String(), strings.TrimSuffix(line, "\n")) {
				t.Errorf("lost %q", line)
			}
		}
	})
}
