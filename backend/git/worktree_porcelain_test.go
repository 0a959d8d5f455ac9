package git

import (
	"strings"
	"testing"
)

func FuzzParsePorcelain(f *testing.F) {
	f.Add("# branch.oid (initial)\x00# branch.ab +? -?\x00? a b\x00! build/")
	f.Add("1 .M N... 100644 100644 100644 aa bb a.go\x002 R. N... 100644 100644 100644 aa aa R100 new\x00old")
	f.Add("u UU N... 100644 100644 100644 100644 aa bb cc both\x002 R. cut short")
	f.Fuzz(func(t *testing.T, output string) {
		status, _ := parsePorcelain(strings.Split(output, "\x00"))
		for _, entry := range status.Entries {
			if change := newChange(entry); change.Kind == "" || !strings.Contains(output, string(change.Path)) {
				t.Errorf("made up %+v", change)
			}
		}
	})
}
