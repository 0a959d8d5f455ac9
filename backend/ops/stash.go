package ops

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery"
)

// ErrNoSuchStash means that the target is not in the stash list.
const ErrNoSuchStash fault.Code = "no_such_stash"

func (s *Site) bundleOfStash(ctx context.Context, id git.Hash) (recovery.Bundle, error) {
	stash, err := s.Repo.Commit(ctx, git.Revision(id))
	if err != nil || len(stash.Parents) < 2 {
		return recovery.Bundle{}, cmp.Or[error](err, ErrNoSuchStash.With("name", id))
	}
	parents, err := s.Repo.Commits(ctx, stash.Parents...)
	if err != nil {
		return recovery.Bundle{}, err
	}
	b := recovery.Bundle{Base: parents[0].Tree, Staged: parents[1].Tree, Work: stash.Tree}
	if len(parents) == 2 {
		return b, nil
	}
	untracked, err := s.Repo.Tree(ctx, parents[2].Tree)
	if err != nil {
		return b, err
	}
	b.Work, err = s.scratch.EditTree(ctx, b.Work, git.Selection{Entries: untracked.Index()})
	return b, err
}

// findStash also returns the commands that would drop it now.
func (s *Site) findStash(ctx context.Context, rev git.Revision) (git.Stash, []write.Command, error) {
	stashes, err := s.Repo.Stashes(ctx)
	if err != nil {
		return git.Stash{}, nil, err
	}
	rev = cmp.Or(rev, "stash@{0}")
	id, _ := s.Repo.Resolve(ctx, rev) // with no id, there is no such stash
	i := slices.IndexFunc(stashes, func(stash git.Stash) bool { return stash.ID == id })
	if i < 0 {
		return git.Stash{}, nil, ErrNoSuchStash.With("name", rev)
	}
	return stashes[i], write.StashCommands(stashes, slices.Concat(stashes[:i], stashes[i+1:])), nil
}

// dropping looks for the stash again at the last moment. Any worktree can push
// one, and that moves the others down.
func (s *Site) dropping(stash git.Stash) step {
	return func(ctx context.Context, w *write.Writer) error {
		// Git would leave the stash half dropped, or a pop half done.
		ctx = context.WithoutCancel(ctx)
		_, drop, err := s.findStash(ctx, git.Revision(stash.ID))
		if err != nil {
			return err
		}
		return w.Run(ctx, drop...)
	}
}
