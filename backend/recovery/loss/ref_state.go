package loss

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// History returns the snapshots of the points since a time, of any worktree.
type History func(since time.Time) []snapshot.Snapshot

// InRefs finds the branches and stashes of a baseline that a recent snapshot lacks. They belong
// to all worktrees, so both may be of any.
func InRefs(ctx context.Context, st *storage.Storage, before Baseline, now snapshot.Snapshot, history History) (Loss, error) {
	was, err := snapshot.ReadShared(ctx, st, before.Snapshot)
	if err != nil {
		return Loss{}, err
	}
	is, err := snapshot.ReadShared(ctx, st, now)
	if err != nil {
		return Loss{}, err
	}
	return lostRefs(ctx, st, was, is, history)
}

// lostRefs judges the branches and stashes that differ between two states.
func lostRefs(ctx context.Context, st *storage.Storage, was, is snapshot.Shared, history History) (Loss, error) {
	now, err := readRefState(ctx, st)
	if err != nil {
		return Loss{}, err
	}
	branches, err := now.lostBranches(ctx, was.Refs, is.Refs)
	if err != nil {
		return Loss{}, err
	}
	stashes, err := now.lostStashes(ctx, snapshot.StashesNotIn(was.Stashes, is.Stashes), history)
	return Loss{Branches: branches, Stashes: stashes}, err
}

// StillLost returns those of some branches that have commits which no branch, tag or HEAD reaches.
func StillLost(ctx context.Context, st *storage.Storage, branches []Branch) ([]Branch, error) {
	if len(branches) == 0 {
		return nil, nil
	}
	now, err := readRefState(ctx, st)
	if err != nil {
		return nil, err
	}
	orphans, err := now.readOrphans(ctx, tipsOfBranches(branches))
	return slices.DeleteFunc(slices.Clone(branches), func(branch Branch) bool { return len(orphans.of(branch.Tip)) == 0 }), err
}

func tipsOfBranches(branches []Branch) (tips []git.Hash) {
	for _, branch := range branches {
		tips = append(tips, branch.Tip)
	}
	return tips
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
