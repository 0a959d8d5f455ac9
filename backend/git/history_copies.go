package git

import (
	"slices"
)

// Uncopied returns the originals of which a rewrite has left no copy. A copy keeps the author
// and the date, and stands for only one commit, by preference one with its subject.
func Uncopied(originals, copies []Commit) []Commit {
	copies = slices.Clone(copies)
	left := slices.Clone(originals)
	for _, needsSubject := range []bool{true, false} {
		left = slices.DeleteFunc(left, func(original Commit) bool {
			i := slices.IndexFunc(copies, func(other Commit) bool {
				return other.Email == original.Email && other.Time == original.Time && (!needsSubject || other.Subject == original.Subject)
			})
			if i >= 0 {
				copies = slices.Delete(copies, i, i+1)
			}
			return i >= 0
		})
	}
	return left
}
