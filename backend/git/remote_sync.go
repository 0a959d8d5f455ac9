package git

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"
)

// SyncStep is the next sensible thing to do about a branch and its remote.
type SyncStep string

// The steps.
const (
	// NoSync applies when there is no remote.
	NoSync SyncStep = "none"
	// Fetch applies when there is nothing to send or take, as of the last fetch.
	Fetch    SyncStep = "fetch"
	Pull     SyncStep = "pull"
	Push     SyncStep = "push"
	Publish  SyncStep = "publish"
	Diverged SyncStep = "diverged"
)

// Counterpart is a server's branch, compared with HEAD as of the last fetch.
type Counterpart struct {
	Where RemoteRef `json:"where"`
	Name  string    `json:"name"`
	// Tip is empty if the branch does not exist.
	Tip    Hash `json:"tip"`
	Ahead  int  `json:"ahead"`
	Behind int  `json:"behind"`
}

// Sync is how the current branch stands against its remotes.
type Sync struct {
	Step SyncStep `json:"step"`
	// Branch is the short name of the one described, or "HEAD" if none is checked out.
	Branch RawText `json:"branch"`
	// Source is where commits are taken from, and Destination where they are
	// sent. They differ when a fork follows one remote and pushes to another.
	Source      Counterpart `json:"source"`
	Destination Counterpart `json:"destination"`
	// HasUpstream is false if none is set, or if it was deleted.
	HasUpstream bool     `json:"hasUpstream"`
	Remotes     []string `json:"remotes"`
	// IsRewritten is set if the branch has diverged only by the user's own rewrite.
	IsRewritten bool `json:"isRewritten"`
}

// Sync compares the current branch with its remotes, as of the last fetch. remote, if
// not empty, is where to push.
func (r *RemoteReader) Sync(ctx context.Context, remote string) (Sync, error) {
	remotes, err := r.Remotes(ctx)
	if err != nil {
		return Sync{}, err
	}
	head, err := r.refs.Head(ctx)
	if err != nil {
		return Sync{}, err
	}
	tip := func(ctx context.Context, name RefName) (Hash, error) {
		refs, err := r.refs.listRefs(ctx, []string{string(name)})
		return refs.IDs[name], err
	}
	sync, err := r.SyncOf(ctx, SyncFacts{Head: head, Remotes: remotes, Tip: tip}, remote)
	to := sync.Destination
	if err != nil || sync.Step != Diverged || to.Behind == 0 {
		return sync, err
	}
	lost, err := r.Overwritten(ctx, Overwrite{Branch: head.Branch, Tracking: remotes.Tracking(to.Where), From: to.Tip, To: head.Commit})
	sync.IsRewritten = len(lost.Foreign) == 0
	return sync, err
}

// SyncFacts are what a [Sync] follows from. A preview may have them from a prediction.
type SyncFacts struct {
	Head    Head
	Remotes Remotes
	// Tip returns a ref's commit, or nothing if there is no such ref.
	Tip func(context.Context, RefName) (Hash, error)
}

// SyncOf compares the branch that facts describe, which need not be checked out yet.
// remote, if not empty, is where to push.
func (r *RemoteReader) SyncOf(ctx context.Context, facts SyncFacts, remote string) (Sync, error) {
	head := facts.Head
	remotes := facts.Remotes
	sync := Sync{Step: NoSync, Branch: RawText(head.Ref().Short()), Remotes: remotes.Names}
	if len(remotes.Names) == 0 {
		return sync, nil
	}
	sync.Step = Fetch
	if head.Branch == "" {
		return sync, nil
	}

	destination := remotes.Destination(head.Branch)
	destination.Remote = cmp.Or(remote, destination.Remote)
	pushed, err := r.compare(ctx, facts, destination)
	if err != nil {
		return Sync{}, err
	}
	followed := pushed
	upstream := remotes.Upstream(head.Branch)
	if upstream != destination {
		followed, err = r.compare(ctx, facts, upstream)
		if err != nil {
			return Sync{}, err
		}
	}

	sync.Destination = pushed
	sync.HasUpstream = followed.Tip != ""
	sync.Source = followed
	if pushed.Behind > 0 || !sync.HasUpstream {
		sync.Source = pushed
	}
	sync.Step = sync.nextStep(head)
	return sync, nil
}

func (s Sync) nextStep(head Head) SyncStep {
	switch {
	case s.Source.Behind > 0 && s.Source.Ahead == 0:
		return Pull
	case s.Destination.Tip == "" && head.Commit != "":
		return Publish
	case s.Destination.Ahead > 0 && s.Destination.Behind == 0:
		return Push
	case s.Source.Behind > 0:
		return Diverged
	}
	return Fetch
}

func (r *RemoteReader) compare(ctx context.Context, facts SyncFacts, where RemoteRef) (c Counterpart, err error) {
	c = Counterpart{Where: where, Name: where.String()}
	tracking := facts.Remotes.Tracking(where)
	if tracking == "" {
		return c, nil
	}
	c.Tip, err = facts.Tip(ctx, tracking)
	if err != nil || c.Tip == "" {
		return c, err
	}
	c.Ahead, err = r.history.Count(ctx, Between(c.Tip, facts.Head.Commit))
	if err != nil {
		return c, err
	}
	c.Behind, err = r.history.Count(ctx, Between(facts.Head.Commit, c.Tip))
	return c, err
}

// WasFetchedSince reports whether another program has fetched from an address since a
// time. Belay's own fetches leave FETCH_HEAD alone, and one that fails empties it.
func (r *RemoteReader) WasFetchedSince(address Address, since time.Time) bool {
	const file = "FETCH_HEAD"
	info, err := os.Stat(r.state.file(file))
	if err != nil || !info.ModTime().After(since) {
		return false
	}
	for line := range strings.SplitSeq(r.state.read(file), "\n") {
		_, source, found := strings.Cut(line, "' of ")
		if found && Address(source).place() == address.place() {
			return true
		}
	}
	return false
}
