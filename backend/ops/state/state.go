// Package state is a worktree as an operation sees it: read from the repository, or
// predicted to follow from the earlier steps of a plan. An operation reads through a
// [State] all that another step could have changed, and so need not know which it has.
package state

import (
	"cmp"
	"context"
	"os"
	"time"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// State holds the facts that every operation needs, read once.
type State struct {
	// Repo is the repository as it is now. It knows nothing of a prediction.
	Repo *git.Repository
	// Scratch holds what a preview computes, such as stand-ins for new commits. It can
	// read the objects of the repository and of the recovery store too.
	Scratch *git.Scratch
	Points  *recovery.Store
	// Origin is who asks.
	Origin plan.Origin
	// Forge says what was last read of the repository's pull requests.
	Forge forge.Source
	// ContinuesPlan is set while the steps of the paused plan are prepared.
	ContinuesPlan bool

	Head git.Head
	// TreeID and Tree are HEAD's.
	TreeID     git.Hash
	Tree       git.Tree
	Index      git.Index
	Refs       git.Refs
	Stop       git.Stop
	MergeHeads []git.Hash
	Pending    recovery.Pending

	// IndexTime is when the index was last written, as seen before it was read.
	IndexTime time.Time

	// predicted is nil in a state that was read from the repository.
	predicted *prediction
}

// Read returns the present state of a worktree. The caller must close it.
func Read(ctx context.Context, repo *git.Repository, points *recovery.Store, origin plan.Origin) (_ *State, err error) {
	scratch, err := repo.Borrowing(points.ObjectDir()).NewScratch()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			scratch.Close()
		}
	}()
	if origin.IsAgent() {
		if err := scratch.SkipMergeDrivers(ctx); err != nil {
			return nil, err
		}
	}
	empty := &State{Repo: repo, Scratch: scratch, Points: points, Origin: origin, Forge: forge.None}
	return empty.Reread(ctx)
}

// Reread returns the present state of the same worktree, with the same scratch area.
func (s *State) Reread(ctx context.Context) (_ *State, err error) {
	now := &State{Repo: s.Repo, Scratch: s.Scratch, Points: s.Points, Origin: s.Origin, Forge: s.Forge}
	if now.Head, err = s.Repo.Head(ctx); err != nil {
		return nil, err
	}
	if now.TreeID, err = s.Repo.TreeOf(ctx, now.Head.Commit); err != nil {
		return nil, err
	}
	if now.Tree, err = s.Repo.Tree(ctx, now.TreeID); err != nil {
		return nil, err
	}
	now.IndexTime = IndexTime(s.Repo)
	if now.Index, err = s.Repo.Index(ctx); err != nil {
		return nil, err
	}
	if now.Refs, err = s.Repo.Refs(ctx); err != nil {
		return nil, err
	}
	if now.Stop, err = s.Repo.Stop(ctx); err != nil {
		return nil, err
	}
	now.MergeHeads = s.Repo.MergeHeads()
	if now.Pending, err = s.Points.Pending.Read(); err != nil {
		return nil, err
	}
	return now, nil
}

// Close discards the scratch area, and with it every state that was made from this one.
func (s *State) Close() { s.Scratch.Close() }

// BranchName is how a title refers to what is checked out.
func (s *State) BranchName() string { return cmp.Or(s.Head.Branch.Short(), string(git.HeadRef)) }

// ImportObjects copies objects of the scratch area and the recovery store into the repository.
func (s *State) ImportObjects(ctx context.Context, w *write.Writer, ids ...git.Hash) error {
	folders := []string{s.Scratch.ObjectDir(), s.Points.ObjectDir()}
	return w.ImportObjects(ctx, write.Import{From: folders, Roots: ids})
}

// IndexTime is when a worktree's index was last written. It is zero if there is none.
func IndexTime(repo *git.Repository) time.Time {
	info, err := os.Stat(repo.IndexFile())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
