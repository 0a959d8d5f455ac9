package workspace

import (
	"cmp"
	"context"
	"sync/atomic"

	"belay/backend/compare"
	"belay/backend/git"
)

// Choice is what the user has chosen for the next commit. A change is checked until
// they uncheck it.
type Choice struct {
	Unchecked []git.Path `json:"unchecked"`
	// Lines are of the files that are checked in part.
	Lines []git.Lines `json:"lines"`
	// Staged takes what is staged, in place of what is checked.
	Staged bool `json:"staged"`
}

// Checked mirrors the window's choice, for agents to read.
type Checked struct{ current atomic.Pointer[checked] }

type checked struct {
	Choice
	isUnchecked git.PathSet
}

// Set replaces the choice.
func (c *Checked) Set(choice Choice) {
	c.current.Store(&checked{choice, git.NewPathSet(choice.Unchecked)})
}

func (c *Checked) now() *checked { return cmp.Or(c.current.Load(), new(checked)) }

func (c *Checked) has(path git.Path) bool { return !c.now().isUnchecked[path] }

func (c *Checked) candidate(ctx context.Context, repo *git.Repository) (_ git.Candidate, err error) {
	status, err := repo.Status(ctx)
	if err != nil {
		return git.Candidate{}, err
	}
	scratch, err := repo.NewScratch()
	if err != nil {
		return git.Candidate{}, err
	}
	defer func() {
		if err != nil {
			scratch.Close()
		}
	}()
	choice := c.now()
	candidate := git.Candidate{Repo: repo.Borrowing(scratch.ObjectDir()), Close: scratch.Close, Head: status.Head, Lines: choice.Lines}
	if choice.Staged {
		if err = scratch.CopyIndex(); err == nil {
			candidate.Tree, err = scratch.WriteTree(ctx)
		}
		return candidate, err
	}
	selection := git.Selection{Entries: git.Index{}}
	for _, change := range status.Changes {
		if change.Kind == git.Nested || choice.isUnchecked[change.Path] {
			continue
		}
		candidate.Paths = append(candidate.Paths, change.Path)
		if _, err := compare.Select(ctx, &selection, repo, scratch, status.Head, change, choice.Lines); err != nil {
			return candidate, err
		}
	}
	candidate.Tree, err = scratch.EditTree(ctx, status.Head, selection)
	return candidate, err
}
