package ops

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
)

// PushTag sends one tag. It never replaces one that the server has.
type PushTag struct {
	Name, Remote string
}

// Prepare implements [Operation].
func (op PushTag) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	tag, err := site.existingRef(git.Tag, op.Name)
	if err != nil {
		return nil, err
	}
	remotes, err := site.Repo.Remotes(ctx)
	remote := cmp.Or(op.Remote, remotes.Destination(site.Head.Branch).Remote)
	if err := cmp.Or(err, checkRemote(remote, remotes.Names)); err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Scope.Apart = titlePushTag.With("name", tag.Name.Short(), "remote", remote), true
	push := write.Push{Where: git.RemoteRef{Remote: remote, Ref: tag.Name}, To: tag.ID, Local: tag.Name}
	return p, site.pushing(ctx, p, push)
}
