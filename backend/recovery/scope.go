package recovery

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
	// Paths are the files, and the whole folders, that may be written.
	Paths []git.Path `json:"paths,omitempty"`
	// AllTracked adds every tracked file, for a command that overwrites any that
	// is edited at the last moment.
	AllTracked bool `json:"allTracked,omitempty"`
	// Apart takes out HEAD, the index and the operation in progress.
	Apart   bool `json:"apart,omitempty"`
	Stashes bool `json:"stashes,omitempty"`
	// Linked is another worktree that may be made or removed.
	Linked LinkedScope `json:"linked,omitzero"`
}

// Union is the scope of two operations that run one after the other. At most one of
// them may make or remove a worktree.
func (s Scope) Union(other Scope) Scope {
	union := Scope{
		Refs:       distinct(s.Refs, other.Refs),
		Configs:    distinct(s.Configs, other.Configs),
		Paths:      distinct(s.Paths, other.Paths),
		AllTracked: s.AllTracked || other.AllTracked,
		Apart:      s.Apart && other.Apart,
		Stashes:    s.Stashes || other.Stashes,
		Linked:     s.Linked,
	}
	if union.Linked.Path == "" {
		union.Linked = other.Linked
	}
	return union
}

func distinct[T cmp.Ordered](a, b []T) []T {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// isEmpty is true of work that lies wholly outside a point, as in a submodule.
func (s Scope) isEmpty() bool {
	return s.Apart && len(s.Refs)+len(s.Configs)+len(s.Paths) == 0 && !s.Stashes && s.Linked.Path == ""
}

// filter keeps the changed paths that are in scope, and the folders above them.
func (s Scope) filter(changed []git.Path, tracked git.Index) []git.Path {
	named, kept := git.NewPathSet(s.Paths), git.PathSet{}
	// Git removes a folder that it finds empty, even if it changes no file there.
	for _, path := range slices.Concat(s.Paths, changed) {
		if path.Within(named) || s.AllTracked && len(tracked[path]) > 0 {
			kept[path] = true
			for folder := range path.Ancestors() {
				kept[folder] = true
			}
		}
	}
	return slices.DeleteFunc(changed, func(path git.Path) bool { return !kept[path] })
}
