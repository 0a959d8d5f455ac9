package workspace

import (
	"context"
	"sync/atomic"

	"belay/backend/git"
)

// Checked mirrors the check boxes of the window's list of changes, for agents to
// read. A change is checked until the user unchecks it.
type Checked struct{ unchecked atomic.Pointer[git.PathSet] }

// SetUnchecked replaces the set of paths that the user has unchecked.
func (c *Checked) SetUnchecked(paths []git.Path) {
	set := git.NewPathSet(paths)
	c.unchecked.Store(&set)
}

func (c *Checked) has(path git.Path) bool {
	unchecked := c.unchecked.Load()
	return unchecked == nil || !(*unchecked)[path]
}

func (c *Checked) candidate(ctx context.Context, repo *git.Repository) (git.Candidate, error) {
	status, err := repo.Status(ctx)
	if err != nil {
		return git.Candidate{}, err
	}
	scratch, err := repo.NewScratch()
	if err != nil {
		return git.Candidate{}, err
	}
	candidate := git.Candidate{Repo: repo.Borrowing(scratch.ObjectDir()), Close: scratch.Close, Head: status.Head}
	selection := git.Selection{Entries: git.Index{}}
	for _, change := range status.Changes {
		if change.Kind != git.Nested && c.has(change.Path) {
			candidate.Paths = append(candidate.Paths, change.Path)
			selection.Add(change)
		}
	}
	if candidate.Tree, err = scratch.EditTree(ctx, status.Head, selection); err != nil {
		scratch.Close()
	}
	return candidate, err
}
