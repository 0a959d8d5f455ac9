package git

import (
	"strings"

	"belay/backend/platform/spelling"
)

// RefSpelling compares the names of refs as a repository's disk does. Git keeps a ref in a
// file of its name, so on a disk that ignores case, writing the branch Main moves main.
type RefSpelling struct{ ignoresCase bool }

// RefSpelling looks at the disk. With reftable, the names of refs are not those of files.
func (l Layout) RefSpelling() RefSpelling {
	return RefSpelling{ignoresCase: spelling.IgnoresCase(l.commonDir, "HEAD") && !l.HasReftable()}
}

// AreAlike reports whether two different names lead to one file.
func (s RefSpelling) AreAlike(a, b RefName) bool {
	return s.ignoresCase && a != b && spelling.Fold(a) == spelling.Fold(b)
}

// Excludes is [RefName.Excludes] on this disk.
func (s RefSpelling) Excludes(a, b RefName) bool {
	if !s.ignoresCase {
		return a.Excludes(b)
	}
	return RefName(spelling.Fold(a)).Excludes(RefName(spelling.Fold(b)))
}

// ShareAFolder reports whether two refs spell one folder in two ways, as Fix/a and fix/b do.
// Git would then list the newer under a name that it was not given.
func (s RefSpelling) ShareAFolder(a, b RefName) bool {
	if !s.ignoresCase {
		return false
	}
	ours := strings.Split(string(a), "/")
	theirs := strings.Split(string(b), "/")
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return spelling.Fold(ours[i]) == spelling.Fold(theirs[i])
		}
	}
	return false
}
