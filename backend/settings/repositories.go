package settings

import (
	"slices"

	"belay/backend/git"
)

const maxRecent = 30

// Repositories is the content of repositories.json.
type Repositories struct {
	// Recent has the last one opened first.
	Recent []Repository `json:"recent"`
}

// Repository is a worktree that was opened before.
type Repository struct {
	// Path is absolute. Like a path inside a repository, it need not be UTF-8.
	Path git.Path `json:"path"`
}

// Remember moves path to the top of the list.
func (r *Repositories) Remember(path git.Path) {
	r.Forget(path)
	r.Recent = slices.Insert(r.Recent[:min(len(r.Recent), maxRecent-1)], 0, Repository{Path: path})
}

// Forget takes path off the list.
func (r *Repositories) Forget(path git.Path) {
	r.Recent = slices.DeleteFunc(r.Recent, func(known Repository) bool { return known.Path == path })
}
