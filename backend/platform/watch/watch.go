// Package watch notices when a worktree or its repository changes.
//
// Each system has its own [source] of events. A [scope] says which of them matter, a
// [burst] gathers those, and all who listen to one worktree share a [feed].
package watch

import (
	"context"

	"belay/backend/git"
)

// Worktree is what is watched. A [git.Repository] is one.
type Worktree interface {
	Root() string
	GitDir() string
	CommonDir() string
	IgnoredFolders(ctx context.Context) ([]git.Path, error)
}

// Change says what may have changed.
type Change struct {
	// Own is set if this worktree's files, index or HEAD may have.
	Own bool `json:"own"`
	// Refs is set if HEAD, a branch, a tag, the worktrees or the journal may have.
	Refs bool `json:"refs"`
	// Points is set if the recovery points may have.
	Points bool `json:"points"`
	// Polled is set if the system cannot tell of changes, so this is only a guess.
	Polled bool `json:"-"`
}

var anything = Change{Own: true, Refs: true, Points: true}

// followedBy is one change that stands for both.
func (c Change) followedBy(later Change) Change {
	return Change{
		Own:    c.Own || later.Own,
		Refs:   c.Refs || later.Refs,
		Points: c.Points || later.Points,
		Polled: later.Polled,
	}
}

// Run calls notify after each burst of changes, until ctx is done. It also calls it once
// it is watching, for whatever happened before. What happens while notify runs is joined
// into its next call, so a slow listener holds up neither the system nor another listener.
func Run(ctx context.Context, tree Worktree, notify func(Change)) {
	changes, leave := feeds.join(tree)
	defer leave()
	for {
		select {
		case change := <-changes:
			notify(change)
		case <-ctx.Done():
			return
		}
	}
}
