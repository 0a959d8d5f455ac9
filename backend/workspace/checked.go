package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/view/compare"
)

// ErrOnlyStaged refuses an agent's commit that would take unstaged lines of a file,
// while the user has chosen what is staged.
const ErrOnlyStaged fault.Code = "only_staged"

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

func (c *checked) checkOf(change git.Change) tools.Check {
	switch {
	case c.Staged && !change.Staged:
		return tools.Unchecked
	case c.Staged && change.Unstaged:
		return tools.CheckedInPart
	case c.Staged:
		return tools.CheckedWhole
	case change.Kind == git.Nested, c.isUnchecked[change.Path]:
		return tools.Unchecked
	case slices.ContainsFunc(c.Lines, func(lines git.Lines) bool { return lines.Path == change.Path }):
		return tools.CheckedInPart
	}
	return tools.CheckedWhole
}

// paths lists the changes that are checked, whole or in part.
func (c *checked) paths(status git.Status) (paths []git.Path) {
	for _, change := range status.Changes {
		if c.checkOf(change) != tools.Unchecked {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// narrow fits an agent's commit to the user's choice. An agent can name only whole
// files, so a file that is checked in part stands for that part, and no file at all
// for all that is checked. The request then holds the choice, so that a later tick
// cannot change what was previewed.
func (c *checked) narrow(req plan.Request, status git.Status) (plan.Request, error) {
	if len(req.Commits) == 1 && len(req.Paths) == 0 {
		req.Message, req.Paths = req.Commits[0].Message, req.Commits[0].Paths
		req.Commits = nil // a series of one can take what is staged
	}
	if len(req.Commits) == 0 && len(req.Paths) == 0 {
		req.Paths = c.paths(status)
	}
	named := git.NewPathSet(req.Paths)
	for _, part := range req.Commits {
		maps.Copy(named, git.NewPathSet(part.Paths))
	}
	if c.Staged {
		return c.narrowToStaged(req, named, status)
	}
	// Lines that the request came with were checked when its message was written.
	picked := slices.Concat(c.Lines, req.Lines)
	req.Lines = nil
	for _, lines := range picked {
		if named[lines.Path] {
			req.Lines = append(req.Lines, lines)
			delete(named, lines.Path)
		}
	}
	return req, nil
}

// narrowToStaged has only the whole index to offer, as `git commit` does.
func (c *checked) narrowToStaged(req plan.Request, named git.PathSet, status git.Status) (plan.Request, error) {
	if len(req.Commits) == 0 && maps.Equal(named, git.NewPathSet(c.paths(status))) {
		req.Paths, req.Lines, req.Staged = nil, nil, true
		return req, nil
	}
	for _, change := range status.Changes {
		if named[change.Path] && c.checkOf(change) == tools.CheckedInPart {
			return req, ErrOnlyStaged.With("path", change.Path)
		}
	}
	return req, nil
}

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
		if choice.checkOf(change) == tools.Unchecked {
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
