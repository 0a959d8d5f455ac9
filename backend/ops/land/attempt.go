package land

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/view/worktrees"
)

// Naming says which attempt is meant.
type Naming struct {
	Target string   `json:"target" help:"the branch"`
	Path   git.Path `json:"path" arg:"limits,user" help:"in place of target, the folder of a worktree that is on no branch"`
}

// attempt is a branch with its worktree, of which either may be absent.
type attempt struct {
	branch git.Ref
	// worktree is set if it is in another than this one, and isHere if it is in this.
	worktree *git.Worktree
	isHere   bool
	tip      git.Hash
	// refuge is another worktree, from which this one could be removed.
	refuge git.Path
}

func (n Naming) find(ctx context.Context, s *state.State) (a attempt, err error) {
	listed, err := s.Repo.Worktrees(ctx)
	if err != nil {
		return attempt{}, err
	}
	if i := slices.IndexFunc(listed, func(w git.Worktree) bool { return !w.Current && !w.Missing }); i >= 0 && s.Repo.WorktreeID() != "" {
		a.refuge = listed[i].Path
	}
	folder, err := n.findFolder(ctx, s, &a)
	if err != nil || folder == "" {
		return a, err
	}
	i := slices.IndexFunc(listed, func(w git.Worktree) bool { return w.Path == folder })
	if i < 0 {
		return attempt{}, worktree.ErrNoSuchWorktree.With("path", folder)
	}
	a.isHere = listed[i].Current
	if !a.isHere {
		a.worktree = &listed[i]
	}
	if n.Target == "" {
		a.branch = s.Refs.Find(listed[i].Branch)
		a.tip = listed[i].Head.Commit
	}
	return a, nil
}

// findFolder also fills in the branch, if that was named.
func (n Naming) findFolder(ctx context.Context, s *state.State, a *attempt) (_ git.Path, err error) {
	if n.Target == "" && n.Path != "" {
		folder, err := worktree.Locate(s, n.Path)
		return git.Path(folder), err
	}
	if a.branch, err = s.ExistingRef(git.Branch, n.Target); err != nil {
		return "", err
	}
	a.tip = a.branch.Commit
	if a.branch.Name == s.FinalHead("").Branch {
		return git.Path(s.Repo.Root()), nil
	}
	folders, err := s.CheckedOutElsewhere(ctx)
	return folders[a.branch.Name], err
}

func (a attempt) name() string {
	if a.branch.Name == "" && a.worktree != nil {
		return filepath.Base(string(a.worktree.Path))
	}
	return cmp.Or(a.branch.Name.Short(), string(git.HeadRef))
}

// readUncommitted stores all that its worktree holds in the scratch area. It must have a folder.
func (a attempt) readUncommitted(ctx context.Context, s *state.State) (worktrees.Work, error) {
	return worktrees.ReadWork(ctx, s.Scratch, s.Repo.Sibling(*a.worktree).Borrowing(s.Points.ObjectDir()), math.MaxInt64)
}

func (a attempt) hasFolder() bool { return a.worktree != nil && !a.worktree.Missing }

// tree is all of its work, committed or not.
func (a attempt) tree(ctx context.Context, s *state.State) (git.Hash, error) {
	if !a.hasFolder() {
		return s.Scratch.TreeOf(ctx, a.tip)
	}
	work, err := a.readUncommitted(ctx, s)
	return work.Tree, err
}

// fromRefuge asks for an operation again from outside the worktree that it removes.
func (a attempt) fromRefuge(s *state.State, request plan.Request) error {
	return &ops.ElsewhereError{Folder: a.refuge, Request: request, Refusal: worktree.ErrWorktreeInUse.With("path", s.Repo.Root())}
}
