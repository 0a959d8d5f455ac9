package state

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var objectID = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// ReplaceStandIns puts a word in the place of each id in a text, full or short, that
// names an object of the scratch area.
func (s *State) ReplaceStandIns(text, word string) string {
	return objectID.ReplaceAllStringFunc(text, func(id string) string {
		files, _ := os.ReadDir(filepath.Join(s.Scratch.ObjectDir(), id[:2])) // most such folders do not exist
		if slices.ContainsFunc(files, func(file os.DirEntry) bool { return strings.HasPrefix(file.Name(), id[2:]) }) {
			return word
		}
		return id
	})
}
