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
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/history"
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
	case !change.CanBeCommitted(), c.isUnchecked[change.Path]:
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

// narrowCommits fits each commit of an agent's request to the user's choice. The request
// then holds the choice, so that a later tick cannot change what was previewed.
func (c *checked) narrowCommits(ctx context.Context, repo *git.Repository, req plan.Request) (plan.Request, error) {
	req, err := ops.Edit(req, func(args *history.AmendArgs) error { return c.narrowAmend(ctx, repo, &args.Content) })
	if err != nil {
		return plan.Request{}, err
	}
	req, err = ops.Edit(req, func(args *history.AmendIntoArgs) error { return c.narrowAmend(ctx, repo, &args.Content) })
	if err != nil {
		return plan.Request{}, err
	}
	taken := git.PathSet{}
	return ops.Edit(req, func(args *commit.Args) error {
		status, err := repo.Status(ctx)
		if err != nil {
			return err
		}
		// What an earlier step commits is no longer there to take.
		untaken := slices.DeleteFunc(c.paths(status), func(path git.Path) bool { return taken[path] })
		if err := c.narrow(args, status, untaken); err != nil {
			return err
		}
		maps.Copy(taken, filesOf(args))
		return nil
	})
}

// narrowAmend leaves alone one that names no file, and so changes only the message.
func (c *checked) narrowAmend(ctx context.Context, repo *git.Repository, content *commit.Content) error {
	if len(content.Paths) == 0 {
		return nil
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	args := commit.Args{Content: *content}
	err = c.narrow(&args, status, nil)
	*content = args.Content
	return err
}

// narrow fits one commit, or one series. An agent can name only whole files, so a file that
// is checked in part stands for that part, and no file at all for all that is checked
// and untaken.
func (c *checked) narrow(args *commit.Args, status git.Status, untaken []git.Path) error {
	// A series of one can take what is staged.
	if len(args.Commits) == 1 && len(args.Paths) == 0 {
		args.Message = args.Commits[0].Message
		args.Paths = args.Commits[0].Paths
		args.Commits = nil
	}
	if len(args.Commits) == 0 && len(args.Paths) == 0 {
		args.Paths = untaken
	}
	named := filesOf(args)
	if c.Staged {
		return c.narrowToStaged(args, named, status)
	}
	// Lines that the request came with were checked when its message was written.
	picked := slices.Concat(c.Lines, args.Lines)
	args.Lines = nil
	for _, lines := range picked {
		if named[lines.Path] {
			args.Lines = append(args.Lines, lines)
			delete(named, lines.Path)
		}
	}
	return nil
}

// narrowToStaged has only the whole index to offer, as `git commit` does.
func (c *checked) narrowToStaged(args *commit.Args, named git.PathSet, status git.Status) error {
	if len(args.Commits) == 0 && maps.Equal(named, git.NewPathSet(c.paths(status))) {
		args.Content = commit.Content{Staged: true}
		return nil
	}
	for _, change := range status.Changes {
		if named[change.Path] && c.checkOf(change) == tools.CheckedInPart {
			return ErrOnlyStaged.With("path", change.Path)
		}
	}
	return nil
}

func filesOf(args *commit.Args) git.PathSet {
	files := git.NewPathSet(args.Paths)
	for _, part := range args.Commits {
		maps.Copy(files, git.NewPathSet(part.Paths))
	}
	return files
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
