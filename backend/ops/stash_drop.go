package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

const titleDropStash message.Key = "title.drop_stash"

// DropStash removes a stash from the list.
type DropStash struct {
	Stash git.Revision
}

// Prepare implements [Operation].
func (op DropStash) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	stash, drop, err := site.findStash(ctx, op.Stash)
	if err != nil {
		return nil, err
	}
	bundle, err := site.bundleOfStash(ctx, stash.ID)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Preview.Target, p.Preview.Destructive = titleDropStash.With("name", stash.Message), stash.ID, true
	p.Preview.Commands, p.Run, p.Scope = write.Describe(drop...), site.dropping(stash), recovery.Scope{Stashes: true, Apart: true}
	return p, site.showChanges(ctx, p, bundle.Base, bundle.Work)
}
