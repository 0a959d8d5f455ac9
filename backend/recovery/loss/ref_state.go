package loss

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// InRefs finds the branches and stashes of a baseline that have gone. They belong to all
// worktrees, so the baseline may be of any.
func InRefs(ctx context.Context, st *storage.Storage, before Baseline) (Loss, error) {
	was, err := snapshot.ReadShared(ctx, st, before.Snapshot)
	if err != nil {
		return Loss{}, err
	}
	return lostRefs(ctx, st, was, before.Time)
}

// lostRefs finds which of the branches and stashes that existed at some time have gone.
func lostRefs(ctx context.Context, st *storage.Storage, was snapshot.Shared, then time.Time) (Loss, error) {
	now, err := readRefState(ctx, st)
	if err != nil {
		return Loss{}, err
	}
	branches, err := now.lostBranches(ctx, was.Refs)
	if err != nil {
		return Loss{}, err
	}
	stashes, err := now.lostStashes(ctx, was.Stashes, then)
	return Loss{Branches: branches, Stashes: stashes}, err
}

// IsStillLost reports whether the branch has commits that no branch, tag or HEAD reaches.
func (b Branch) IsStillLost(ctx context.Context, st *storage.Storage) (bool, error) {
	now, err := readRefState(ctx, st)
	if err != nil {
		return false, err
	}
	count, err := now.countUnreachable(ctx, b.Tip)
	return count > 0, err
}

// refState is all through which git still offers commits, read once for a comparison.
type refState struct {
	st *storage.Storage
	// repo can also read the commits that git has pruned.
	repo      *git.Repository
	head      git.Head
	refs      git.Refs
	stashes   []git.Stash
	worktrees []git.Worktree
}

func readRefState(ctx context.Context, st *storage.Storage) (refState, error) {
	r := refState{st: st, repo: st.RepoWithVault()}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		r.head, err = st.Repo.Head(ctx)
		return err
	})
	reads.Go(func() (err error) {
		r.refs, err = st.Repo.Refs(ctx)
		return err
	})
	reads.Go(func() (err error) {
		r.stashes, err = st.Repo.Stashes(ctx)
		return err
	})
	reads.Go(func() (err error) {
		r.worktrees, err = st.Repo.Worktrees(ctx)
		return err
	})
	err := reads.Wait()
	return r, err
}

// tips lists what each branch, tag and HEAD points at. It leaves out the stashes: a
// commit that only a stash was made on is as good as lost.
func (r refState) tips() []git.Hash {
	tips := r.refs.Tips(git.AnyRef)
	for _, worktree := range r.worktrees {
		tips = append(tips, worktree.Head.Commit)
	}
	return tips
}

// countUnreachable counts the commits of tip that no branch, tag or HEAD reaches.
func (r refState) countUnreachable(ctx context.Context, tip git.Hash) (int, error) {
	return r.repo.Count(ctx, git.Range{Include: []git.Hash{tip}, Exclude: r.tips()})
}
