package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
)

const (
	titleApplyStash message.Key = "title.apply_stash"
	titlePopStash   message.Key = "title.pop_stash"
	noteStashStays  message.Key = "note.stash_stays"
)

// ApplyStash merges a stash into the worktree, with its staged state. Unlike
// git's own, it also merges with uncommitted edits to the same files.
type ApplyStash struct {
	// Stash is the newest if it is empty.
	Stash git.Revision
	// Drop removes it from the list, unless it conflicts.
	Drop bool
}

// Prepare implements [Operation].
func (op ApplyStash) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := site.checkIdle(); err != nil {
		return nil, err
	}
	stash, drop, err := site.findStash(ctx, op.Stash)
	if err != nil {
		return nil, err
	}
	bundle, err := site.bundleOfStash(ctx, stash.ID)
	if err != nil {
		return nil, err
	}
	l, err := site.planLanding(ctx, bundle)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Preview.Target, l.stash = titleApplyStash.With("name", stash.Message), stash.ID, stash.ID
	if err := site.describeLanding(ctx, p, l); err != nil {
		return nil, err
	}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		pending := site.Pending
		if err := l.apply(context.WithoutCancel(ctx), w, &pending, nil); err != nil {
			return err
		}
		return site.Points.Pending.Write(pending)
	}

	switch {
	case op.Drop && len(l.work.Conflicts)+len(l.staged.Conflicts) > 0:
		p.Preview.Note(noteStashStays.With())
	case op.Drop:
		p.Preview.Title = titlePopStash.With("name", stash.Message)
		p.Scope.Stashes = true
		p.Preview.Commands, p.Run = append(p.Preview.Commands, write.Describe(drop...)...), inOrder(p.Run, site.dropping(stash))
	case len(l.paths()) == 0:
		return nil, ErrNothingToDo
	}
	return p, nil
}
