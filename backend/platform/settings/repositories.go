package settings

import (
	"slices"

	"belay/backend/git"
)

// In version 2, a repository is protected unless it says otherwise. Version 1 could not say
// that, so all of its repositories are.
const repositoriesVersion = 2

// Repositories is the content of repositories.json.
type Repositories struct {
	// Recent has the last one opened first.
	Recent []Repository `json:"recent"`
}

// Repository is a worktree that was opened before.
type Repository struct {
	// Path is absolute. Like a path inside a repository, it need not be UTF-8.
	Path git.Path `json:"path"`
	// Name, if set, is shown in place of its folder's.
	Name string `json:"name,omitempty"`
	// Main is the folder of the main worktree, if this is a linked one.
	Main git.Path `json:"main,omitempty"`
	// Protected is nil until the user has a say. See [Repository.IsProtected].
	Protected *bool `json:"protected,omitempty"`
}

// IsProtected reports whether its points are saved even while it is not open.
func (r Repository) IsProtected() bool { return r.Protected == nil || *r.Protected }

// Find returns the entry of a path, or a new one that is not on the list.
func (r *Repositories) Find(path git.Path) *Repository {
	if i := slices.IndexFunc(r.Recent, func(known Repository) bool { return known.Path == path }); i >= 0 {
		return &r.Recent[i]
	}
	return &Repository{Path: path}
}

// IsOff reports whether a worktree is switched off. One that is not on the list goes by its main one.
func (r *Repositories) IsOff(repo *git.Repository) bool {
	entry := r.Find(git.Path(repo.Root()))
	if !slices.Contains(r.Recent, *entry) {
		entry = r.Find(repo.MainFolder())
	}
	return !entry.IsProtected()
}

// Remember moves path to the top of the list.
func (r *Repositories) Remember(path git.Path) {
	known := *r.Find(path)
	r.Forget(path)
	r.Recent = slices.Insert(r.Recent, 0, known)
}

// Forget takes path off the list.
func (r *Repositories) Forget(path git.Path) {
	r.Recent = slices.DeleteFunc(r.Recent, func(known Repository) bool { return known.Path == path })
}

// Relocate points an entry at the folder that its repository has moved to.
func (r *Repositories) Relocate(from, to git.Path) {
	if from != to {
		r.Forget(to)
		r.Find(from).Path = to
	}
}
