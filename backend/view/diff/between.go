package diff

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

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

// Kept returns, for each old line, its position among the new ones, or -1 if a diff removes it.
func Kept(before, after []string) []int {
	library := diffmatchpatch.New()
	asText := func(lines []string) string { return strings.Join(slices.Concat(lines, []string{""}), "\n") }
	old, current, _ := library.DiffLinesToRunes(asText(before), asText(after))
	positions := make([]int, 0, len(before))
	next := 0
	for _, edit := range library.DiffMainRunes(old, current, false) {
		for range utf8.RuneCountInString(edit.Text) {
			switch edit.Type {
			case diffmatchpatch.DiffDelete:
				positions = append(positions, -1)
			case diffmatchpatch.DiffInsert:
				next++
			case diffmatchpatch.DiffEqual:
				positions = append(positions, next)
				next++
			}
		}
	}
	return positions
}
