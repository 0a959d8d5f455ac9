package diff_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"belay/backend/view/diff"
)

func TestParse(t *testing.T) {
	got := diff.Parse([]byte(`diff --git a/a b/a
old mode 100644
new mode 100755
--- a/a
+++ b/a
@@ -7,2 +9,2 @@ func main
 kept`+"\r"+`
--- not a header
+caf`+"\xe9"+`
\ No newline at end of file
`), diff.Options{})
	want := diff.File{Added: 1, Removed: 1, Undecoded: true, OldMode: "100644", NewMode: "100755", Hunks: []diff.Hunk{{
		Heading: "func main",
		Lines:   []diff.Line{{Old: 7, New: 9, Text: "kept", CRLF: true}, {Old: 8, Text: "-- not a header"}, {New: 10, Text: "caf\uFFFD", Unterminated: true}},
	}}}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestAVeryLongLineIsClipped(t *testing.T) {
	line := diff.Parse([]byte("@@ -0,0 +1 @@\n+"+strings.Repeat("x", 1<<20)), diff.Options{}).Hunks[0].Lines[0]
	if !line.Clipped || len(line.Text) != diff.MaxLineLength {
		t.Errorf("got %d bytes", len(line.Text))
	}
}

func TestWordMarks(t *testing.T) {
	unmarked := strings.NewReplacer("«", "", "»", "")
	for _, pair := range [][2]string{
		{"if err == nil {", "if err == nil «|| retry» {"},
		{"🎉 count := «one»", "🎉 count := «two»"},
		{"保存«文件»之前", "保存«设置»之前"},
		{"nothing in common", "a wholly new line"},
	} {
		lines := diff.Parse([]byte(unmarked.Replace("@@ -1 +1 @@\n-"+pair[0]+"\n+"+pair[1]+"\n")), diff.Options{}).Hunks[0].Lines
		for i, line := range lines {
			units, got, end := utf16.Encode([]rune(line.Text)), "", 0
			for _, mark := range line.Marks {
				got += string(utf16.Decode(units[end:mark.Start])) + "«" + string(utf16.Decode(units[mark.Start:mark.End])) + "»"
				end = mark.End
			}
			if got += string(utf16.Decode(units[end:])); got != pair[i] {
				t.Errorf("got %s, want %s", got, pair[i])
			}
		}
	}
}
