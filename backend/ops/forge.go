package ops

import (
	"context"
	"errors"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/message"
)

const (
	noteRetargeted message.Key = "note.pull_retargeted"
	noteUnread     message.Key = "note.pulls_unread"
	noteCloses     message.Key = "note.pull_closes"
)

// AddForgeWrite adds a request to a forge, which nothing can take back.
func (p *Prepared) AddForgeWrite(write func(context.Context) error) {
	p.ForgeWrites = append(p.ForgeWrites, write)
	p.Preview.Irreversible = true
}

// AddRetarget makes a pull request one for another branch.
func (p *Prepared) AddRetarget(known forge.Known, pull forge.PullRequest, base string) {
	p.Preview.Warn(noteRetargeted.With("number", pull.Number, "branch", pull.Base, "other", base))
	p.AddForgeWrite(func(ctx context.Context) error { return known.Forge.Retarget(ctx, pull.Number, base) })
}

// spareStacked is for a server's branch that is to be deleted. The forge would close for good the
// pull requests that stand on it.
func (p *Prepared) spareStacked(where git.RemoteRef) {
	known, err := p.state.Forge()
	if errors.Is(err, forge.ErrNotRead) && where.Remote == known.Remote && where.Ref.Kind() == git.Branch {
		p.Preview.Warn(noteUnread.With("host", known.Host()))
	}
	if err != nil || where.Ref.Kind() != git.Branch {
		return
	}
	base := known.Trunk
	if own, isFound := known.From(where); isFound {
		p.Preview.Warn(noteCloses.With("number", own.Number))
		base = own.Base
	}
	if where.Remote != known.Remote || known.Forks[where.Remote] != "" {
		return
	}
	for _, above := range known.Onto(where.Ref.Short()) {
		p.AddRetarget(known, above, base)
	}
}
