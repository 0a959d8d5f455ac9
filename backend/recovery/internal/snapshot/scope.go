package snapshot

import (
	"cmp"
	"slices"

	"belay/backend/git"
)

// Scope is what an operation may change, and so all that undoing it may touch.
// What changes outside it in the meantime is someone else's work.
type Scope struct {
	// Refs may move, and a branch among them may have its config changed.
	Refs []git.RefName `json:"refs,omitempty"`
	// Configs are other branches whose config may change.
	Configs []git.RefName `json:"configs,omitempty"`
	// Paths are the files, and the whole folders, that may be written. A snapshot has
	// all that is inside them, however large, and even if it is ignored.
	Paths []git.Path `json:"paths,omitempty"`
	// AllTracked adds every tracked file, for a command that overwrites any that
	// is edited at the last moment.
	AllTracked bool `json:"allTracked,omitempty"`
	// Apart takes out HEAD, the index and the operation in progress, which are otherwise
	// in every scope.
	Apart bool `json:"apart,omitempty"`
	// Stashes is set if the stash list may change.
	Stashes bool `json:"stashes,omitempty"`
	// Linked are the other worktrees that may be made or removed.
	Linked OneOrMore[LinkedScope] `json:"linked,omitempty"`
}

// LinkedScope is a worktree that an operation makes or removes.
type LinkedScope struct {
	// Path is absolute.
	Path git.Path `json:"path"`
	// Unsaved are ignored paths in it that are too large to save.
	Unsaved []git.Path `json:"unsaved,omitempty"`
}

// HasLinked reports whether the worktree in a folder may be made or removed.
func (s Scope) HasLinked(folder git.Path) bool {
	return slices.ContainsFunc(s.Linked, func(linked LinkedScope) bool { return linked.Path == folder })
}

// Union is the scope of two operations that run one after the other.
func (s Scope) Union(other Scope) Scope {
	union := Scope{
		Refs:       sortedUnion(s.Refs, other.Refs),
		Configs:    sortedUnion(s.Configs, other.Configs),
		Paths:      sortedUnion(s.Paths, other.Paths),
		AllTracked: s.AllTracked || other.AllTracked,
		Apart:      s.Apart && other.Apart,
		Stashes:    s.Stashes || other.Stashes,
		Linked:     slices.Clone(s.Linked),
	}
	for _, linked := range other.Linked {
		if !union.HasLinked(linked.Path) {
			union.Linked = append(union.Linked, linked)
		}
	}
	return union
}

func sortedUnion[T cmp.Ordered](a, b []T) []T {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// IsEmpty is true of work that lies wholly outside a snapshot, as in a submodule.
func (s Scope) IsEmpty() bool {
	namesNothing := len(s.Refs) == 0 && len(s.Configs) == 0 && len(s.Paths) == 0 && len(s.Linked) == 0
	return namesNothing && s.Apart && !s.Stashes
}

// Filter returns the changed paths that are in scope, and the folders above them.
// Only [Scope.AllTracked] needs tracked.
func (s Scope) Filter(changed []git.Path, tracked git.Index) []git.Path {
	named := git.NewPathSet(s.Paths)
	inScope := git.PathSet{}
	// The scope's own paths count even if they are unchanged: git removes a folder that
	// it finds empty, even if it changes no file there.
	for _, path := range slices.Concat(s.Paths, changed) {
		isTracked := len(tracked[path]) > 0
		if path.Within(named) || s.AllTracked && isTracked {
			inScope[path] = true
			for folder := range path.Ancestors() {
				inScope[folder] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(changed), func(path git.Path) bool { return !inScope[path] })
}
