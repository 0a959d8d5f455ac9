package diff

import (
	"bytes"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Between compares two short texts line by line, and keeps every line.
func Between(before, after string) File {
	library := diffmatchpatch.New()
	old, current, lines := library.DiffLinesToRunes(before, after)
	signs := map[diffmatchpatch.Operation]string{
		diffmatchpatch.DiffDelete: "-",
		diffmatchpatch.DiffInsert: "+",
		diffmatchpatch.DiffEqual:  " ",
	}
	patch := bytes.NewBufferString("@@ -1 +1 @@\n")
	for _, edit := range library.DiffCharsToLines(library.DiffMainRunes(old, current, false), lines) {
		for line := range strings.Lines(edit.Text) {
			patch.WriteString(signs[edit.Type] + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return Parse(patch.Bytes(), Options{})
}
