package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git/write"
	"belay/backend/message"
)

// ErrDetachedRoot refuses to leave HEAD pointing at nothing.
const ErrDetachedRoot fault.Code = "detached_root"

const titleUncommit message.Key = "title.uncommit"

// Uncommit takes the last commit off the branch, and leaves its changes staged.
type Uncommit struct{}

// Prepare implements [Operation].
func (Uncommit) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	last, err := site.lastCommit(ctx)
	if err != nil {
		return nil, err
	}
	p, err := site.beginMove(ctx, last.FirstParent())
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Preview.Target = titleUncommit.With("subject", last.Subject), last.FirstParent()
	p.Preview.Note(noteResetSoft.With())
	switch {
	case len(last.Parents) > 0:
		command := write.Reset(write.Soft, last.FirstParent())
		p.Preview.Commands, p.Run = write.Describe(command), running(command)
	case site.Head.Branch == "":
		return nil, ErrDetachedRoot
	default:
		unborn := site.beginRefUpdate(write.RefUpdate{Name: site.Head.Branch, From: last.ID}, "uncommit")
		p.Preview.Commands, p.Run = unborn.Preview.Commands, unborn.Run
	}
	return p, nil
}
