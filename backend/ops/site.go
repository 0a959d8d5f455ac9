package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Site is the worktree that an operation is prepared in, with the facts that
// every operation needs, read once.
type Site struct {
	Repo   *git.Repository
	Points *recovery.Store
	Origin plan.Origin

	Head git.Head
	// TreeID and Tree are HEAD's.
	TreeID  git.Hash
	Tree    git.Tree
	Index   git.Index
	Refs    git.Refs
	Stop    git.Stop
	Pending recovery.Pending

	// committed are changed files that an earlier step will have committed whole.
	committed git.PathSet

	// scratch holds what a preview computes. It can read the recovery store too.
	scratch *git.Scratch
}

func survey(ctx context.Context, repo *git.Repository, points *recovery.Store, origin plan.Origin) (*Site, error) {
	scratch, err := repo.Borrowing(points.ObjectDir()).NewScratch()
	if err != nil {
		return nil, err
	}
	site, err := Site{Repo: repo, Points: points, Origin: origin, scratch: scratch}.again(ctx)
	if err == nil && origin.IsAgent() {
		err = scratch.SkipMergeDrivers(ctx)
	}
	if err != nil {
		scratch.Close()
	}
	return site, err
}

// again reads the facts afresh.
func (s Site) again(ctx context.Context) (_ *Site, err error) {
	if s.Head, err = s.Repo.Head(ctx); err != nil {
		return nil, err
	}
	if s.TreeID, err = s.Repo.TreeOf(ctx, s.Head.Commit); err != nil {
		return nil, err
	}
	if s.Tree, err = s.Repo.Tree(ctx, s.TreeID); err != nil {
		return nil, err
	}
	if s.Index, err = s.Repo.Index(ctx); err != nil {
		return nil, err
	}
	if s.Refs, err = s.Repo.Refs(ctx); err != nil {
		return nil, err
	}
	if s.Stop, err = s.Repo.Stop(ctx); err != nil {
		return nil, err
	}
	s.Pending, err = s.Points.Pending()
	return &s, err
}

// branchName is how a title refers to what is checked out.
func (s *Site) branchName() string { return cmp.Or(s.Head.Branch.Short(), string(git.HeadRef)) }

// awaitsCommit reports whether an operation is in progress that the next commit
// concludes, and that a reset abandons.
func (s *Site) awaitsCommit() bool {
	return slices.Contains([]git.Operation{git.Merging, git.CherryPicking, git.Reverting}, s.Stop.Operation)
}

// conflicts lists the unresolved paths, in order.
func (s *Site) conflicts() []git.Path {
	var paths []git.Path
	for path, entries := range s.Index {
		if entries[0].Stage > 0 {
			paths = append(paths, path)
		}
	}
	return sorted(paths)
}

func (s *Site) checkResolved() error {
	if conflicts := s.conflicts(); len(conflicts) > 0 {
		return ErrUnresolved.With("path", conflicts[0], "count", len(conflicts))
	}
	return nil
}

// checkIdle refuses to start one operation in the middle of another.
func (s *Site) checkIdle() error {
	if s.Stop.Operation != "" {
		return recovery.ErrBusy.With("operation", s.Stop.Operation)
	}
	return s.checkResolved()
}

// checkFree refuses a branch that another worktree is on.
func (s *Site) checkFree(ctx context.Context, branch git.RefName) error {
	busy, err := s.Repo.CheckedOutElsewhere(ctx)
	if busy[branch] != "" {
		return recovery.ErrCheckedOut.With("branch", branch.Short(), "path", busy[branch])
	}
	return err
}

// target is a commit, with the ref by which it was asked for, if any.
type target struct {
	git.Commit
	ref git.RefName
}

func (t target) name() string { return cmp.Or(t.ref.Short(), t.ID.Short()) }

func (s *Site) resolve(ctx context.Context, rev git.Revision) (target, error) {
	typed := strings.TrimSpace(string(rev))
	if typed == "" {
		return target{}, ErrNeedsTarget
	}
	commit, err := s.Repo.Commit(ctx, rev)
	for _, ref := range s.Refs {
		if ref.Commit == commit.ID && (string(ref.Name) == typed || ref.Name.Short() == typed) {
			return target{commit, ref.Name}, err
		}
	}
	return target{Commit: commit}, err
}

// resolveForMove is [Site.resolve] for an operation that moves the current branch.
func (s *Site) resolveForMove(ctx context.Context, rev git.Revision) (target, error) {
	if s.Head.Commit == "" {
		return target{}, ErrNoCommits
	}
	if err := s.checkIdle(); err != nil {
		return target{}, err
	}
	return s.resolve(ctx, rev)
}

// refNamed takes a name in full or short, whether or not the ref exists.
func refNamed(kind git.RefKind, typed string) git.RefName {
	var name git.RefName
	_ = name.UnmarshalText([]byte(strings.TrimSpace(typed))) // any text is valid
	if name.Kind() == kind {
		return name
	}
	return kind.Ref(string(name))
}

// begin is an operation that changes nothing.
func (s *Site) begin() *Prepared {
	return &Prepared{Run: running(), Preview: plan.Preview{
		Head: s.Head.Commit, ResultTree: s.TreeID, Conflicts: []git.Path{}, Overwrites: []git.Path{}, Notes: []plan.Note{},
		Files: []git.FileChange{}, Commands: []string{}, Before: []plan.GraphRow{}, After: []plan.GraphRow{},
	}}
}

// sorted joins lists into one that is in order, has no repeats, and is not nil.
func sorted(lists ...[]git.Path) []git.Path {
	paths := append([]git.Path{}, slices.Concat(lists...)...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// without returns the paths that are not among others.
func without(paths, others []git.Path) []git.Path {
	isOther := git.NewPathSet(others)
	return where(paths, func(path git.Path) bool { return !isOther[path] })
}

func where(paths []git.Path, keep func(git.Path) bool) []git.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return !keep(path) })
}
