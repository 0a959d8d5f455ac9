// Package spelling compares names as a disk does. Those of Windows and macOS usually ignore
// case, and a Mac's also take each Unicode form of a name for the same name.
//
// No setting says how a disk compares, and git's core.ignoreCase is often wrong. So [Fold]
// only finds the names that might be one, and a [Reader] asks the disk whether they are.
package spelling

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold gives the same text for names that some disk takes for one.
func Fold[Name ~string](name Name) string {
	if !utf8.ValidString(string(name)) {
		return string(name) // such a disk has no such name
	}
	return strings.ToUpper(Compose(name))
}

// Compose gives the same text for each Unicode form of a name.
func Compose[Name ~string](name Name) string { return norm.NFC.String(string(name)) }

// Lookalikes returns each group of two or more names that [Fold] makes equal. The names
// must be distinct, and a group keeps their order.
func Lookalikes[Name ~string](names []Name) [][]Name {
	firstOf := make(map[string]Name, len(names))
	positionOf := map[Name]int{}
	var groups [][]Name
	for _, name := range names {
		folded := Fold(name)
		first, isSeen := firstOf[folded]
		if !isSeen {
			firstOf[folded] = name
			continue
		}
		position, hasGroup := positionOf[first]
		if !hasGroup {
			position = len(groups)
			positionOf[first] = position
			groups = append(groups, []Name{first})
		}
		groups[position] = append(groups[position], name)
	}
	return groups
}

// IgnoresCase reports whether a folder does. It must have a file of the given name.
func IgnoresCase(folder, name string) bool {
	_, lowerErr := os.Lstat(filepath.Join(folder, strings.ToLower(name)))
	_, upperErr := os.Lstat(filepath.Join(folder, strings.ToUpper(name)))
	return lowerErr == nil && upperErr == nil
}
