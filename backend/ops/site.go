package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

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

	// indexed is when the index was last written, as seen before it was read.
	indexed time.Time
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
	s.indexed = indexTime(s.Repo)
	if s.Index, err = s.Repo.Index(ctx); err != nil {
		return nil, err
	}
	if s.Refs, err = s.Repo.Refs(ctx); err != nil {
		return nil, err
	}
	if s.Stop, err = s.Repo.Stop(ctx); err != nil {
		return nil, err
	}
	s.Pending, err = s.Points.Pending.Read()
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

// begin is an operation that changes nothing.
func (s *Site) begin() *Prepared {
	return &Prepared{Run: running(), forecast: forecast{head: s.Head.Commit}, Preview: plan.Preview{
		Head: s.Head.Commit, ResultTree: s.TreeID, Conflicts: []git.Path{}, Overwrites: []git.Path{}, Notes: []plan.Note{},
		Files: []git.FileChange{}, Commands: []string{}, Before: []plan.GraphRow{}, After: []plan.GraphRow{},
	}}
}
