package restore

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
)

// isNameTaken reports whether a ref of this name cannot be made.
func (p planner) isNameTaken(name git.RefName) bool {
	spelling := p.st.Repo.RefSpelling()
	for other := range p.now.Shared.Refs {
		if spelling.Excludes(name, other) {
			return true
		}
	}
	return slices.ContainsFunc(p.Refs, func(planned write.RefUpdate) bool { return spelling.Excludes(name, planned.Name) })
}

// recoveredName is for a ref that cannot come back under its own name.
func (p planner) recoveredName(name git.RefName) git.RefName {
	kind := name.Kind()
	stem := name.Short()
	// A ref named "a" leaves no room for any name that begins with "a/".
	if folder, _ := path.Split(stem); folder != "" && p.isNameTaken(kind.Ref(folder)) {
		stem = strings.ReplaceAll(stem, "/", "-")
	}
	return kind.Ref(unusedName(stem+"-recovered", func(short string) bool { return p.isNameTaken(kind.Ref(short)) }))
}

// unusedName returns the first of stem, stem-2, stem-3 and so on that is not taken.
func unusedName(stem string, isTaken func(string) bool) string {
	name := stem
	for n := 2; isTaken(name); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}
