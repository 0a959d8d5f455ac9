package diff_test

import (
	"slices"
	"testing"
	"unicode/utf16"

	"belay/backend/view/diff"
)

func FuzzParse(f *testing.F) {
	f.Add("index aa..bb 100644\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@ func\n same\n-old 字\r\n+new \xff\n\\ No newline at end of file\n")
	f.Add("old mode 100644\nnew mode 160000\n@@ -0,0 +1 @@\n+Subproject commit aa-dirty\n")
	f.Add("Binary files a and b differ\n@@\n\\\n@@ -x +y @@\n+\n-")
	f.Fuzz(func(t *testing.T, patch string) {
		for _, hunk := range diff.Parse([]byte(patch), diff.Options{}).Hunks {
			for _, line := range hunk.Lines {
				length := len(utf16.Encode([]rune(line.Text)))
				if slices.ContainsFunc(line.Marks, func(mark diff.Span) bool { return mark.Start > mark.End || mark.End > length }) {
					t.Errorf("a mark is outside its line: %+v", line)
				}
			}
		}
		script := diff.ParseScript([]byte(patch))
		script.Apply([]int{1}, []int{2})
		script.Revert([]int{2}, []int{1})
		_, _ = diff.Narrow(patch, func(version string) (string, error) { return version, nil })
	})
}
