// Package stash holds the operations on stashes, and on work that was set aside.
package stash

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

// ErrNoSuchStash means that the target is not in the stash list.
const ErrNoSuchStash fault.Code = "no_such_stash"

// Args are those of an operation on one stash.
type Args struct {
	Target string `json:"target" help:"the stash, by default the newest"`
}

// entry is a stash, with the list that it is in.
type entry struct {
	git.Stash
	list []git.Stash
}

func find(ctx context.Context, s *state.State, typed string) (entry, error) {
	list, err := s.Stashes(ctx)
	if err != nil {
		return entry{}, err
	}
	typed = cmp.Or(typed, "stash@{0}")
	target, _ := s.Resolve(ctx, typed) // with no commit, there is no such stash
	return findIn(list, target.ID, typed)
}

func findIn(list []git.Stash, id git.Hash, name string) (entry, error) {
	for _, stash := range list {
		if stash.ID == id {
			return entry{Stash: stash, list: list}, nil
		}
	}
	return entry{}, ErrNoSuchStash.With("name", name)
}

// others is the list without the stash.
func (e entry) others() []git.Stash {
	i := slices.Index(e.list, e.Stash)
	return slices.Concat(e.list[:i], e.list[i+1:])
}

// begin starts an operation on the stash.
func (e entry) begin(s *state.State) *ops.Prepared {
	p := ops.Begin(s)
	p.Preview.Target = e.ID
	p.Pin(string(e.ID))
	// A stash that an earlier step makes has no id yet, so it is known by its place from the bottom.
	p.Elsewhere = len(e.list) - slices.Index(e.list, e.Stash)
	return p
}

// addDrop ends an operation by dropping the stash.
func (e entry) addDrop(s *state.State, p *ops.Prepared) {
	p.Scope.Stashes = true
	p.Preview.Commands = append(p.Preview.Commands, write.Describe(write.StashCommands(e.list, e.others())...)...)
	p.ExpectStashes(e.list, e.others())
	p.Run = ops.InOrder(p.Run, func(ctx context.Context, w *write.Writer) error {
		// Git would leave the stash half dropped, or a pop half done.
		ctx = context.WithoutCancel(ctx)
		// Any worktree can push a stash, which moves the others down. So it is looked for again.
		list, err := s.Repo.Stashes(ctx)
		if err != nil {
			return err
		}
		now, err := findIn(list, e.ID, string(e.ID))
		if err != nil {
			return err
		}
		return w.Run(ctx, write.StashCommands(list, now.others())...)
	})
}

// bundle reads the stash's trees. Its untracked files join those on disk.
func (e entry) bundle(ctx context.Context, scratch *git.Scratch) (recovery.Bundle, error) {
	stash, err := scratch.Commit(ctx, git.Revision(e.ID))
	if err != nil {
		return recovery.Bundle{}, err
	}
	if len(stash.Parents) < 2 {
		return recovery.Bundle{}, ErrNoSuchStash.With("name", e.ID)
	}
	parents, err := scratch.Commits(ctx, stash.Parents...)
	if err != nil {
		return recovery.Bundle{}, err
	}
	bundle := recovery.Bundle{Base: parents[0].Tree, Staged: parents[1].Tree, Work: stash.Tree}
	if len(parents) == 2 {
		return bundle, nil
	}
	untracked, err := scratch.Tree(ctx, parents[2].Tree)
	if err != nil {
		return recovery.Bundle{}, err
	}
	bundle.Work, err = scratch.EditTree(ctx, bundle.Work, git.Selection{Entries: untracked.Index()})
	return bundle, err
}
