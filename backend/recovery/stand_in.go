package recovery

import (
	"slices"
	"strconv"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
)

func unused(stem string, isTaken func(string) bool) string {
	name := stem
	for n := 2; isTaken(name); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

// isTaken reports whether a ref of this name cannot be made.
func (r *Restoration) isTaken(name git.RefName) bool {
	for other := range r.now.shared.Refs {
		if name.Excludes(other) {
			return true
		}
	}
	return slices.ContainsFunc(r.Refs, func(planned write.RefUpdate) bool { return name.Excludes(planned.Name) })
}

// standInFor names a ref that cannot come back under its own name.
func (r *Restoration) standInFor(name git.RefName) git.RefName {
	kind, stem := name.Kind(), name.Short()
	for folder := range git.Path(stem).Ancestors() {
		if r.now.shared.Refs[kind.Ref(string(folder))] != "" {
			stem = strings.ReplaceAll(stem, "/", "-")
		}
	}
	return kind.Ref(unused(stem+"-recovered", func(short string) bool { return r.isTaken(kind.Ref(short)) }))
}
