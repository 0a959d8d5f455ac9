package ops

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

// Reasons to refuse a sync.
const (
	ErrNoRemote     fault.Code = "no_remote"
	ErrChooseRemote fault.Code = "choose_remote"
	ErrDetached     fault.Code = "detached"
	ErrDiverged     fault.Code = "diverged"
	ErrInSync       fault.Code = "in_sync"
)

const titleTakeRemote message.Key = "title.take_remote"

// Sync brings the current branch and its remote together, as of the last fetch.
type Sync struct {
	How plan.Action
	// Remote is where to push, if not where the config says.
	Remote string
}

func newSync(r plan.Request) Operation { return Sync{How: r.Action, Remote: r.Remote} }

// NeedsFetch reports whether an action's preview depends on a server.
func NeedsFetch(action plan.Action) bool {
	newOperation := registry[action]
	if newOperation == nil {
		return false
	}
	_, isSync := newOperation(plan.Request{}).(Sync)
	return isSync
}

// Prepare implements [Operation].
func (op Sync) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	state, err := site.Repo.Sync(ctx, op.Remote)
	switch {
	case err != nil:
		return nil, err
	case state.Step == git.NoSync:
		return nil, ErrNoRemote
	case site.Head.Branch == "":
		return nil, cmp.Or[error](site.checkIdle(), ErrDetached)
	}
	sends := state.Step == git.Push || state.Step == git.Publish
	if op.How == plan.Push || op.How == plan.SyncLocal || op.How == plan.Sync && sends {
		return site.prepareBranchPush(ctx, state, op.How == plan.SyncLocal)
	}
	source := state.Source
	if source.Behind == 0 && (op.How != plan.SyncRemote || source.Ahead == 0) {
		return nil, ErrInSync.With("branch", site.branchName())
	}
	if err := site.checkIdle(); err != nil {
		return nil, err
	}
	remotes, err := site.Repo.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	theirs := target{git.Commit{ID: source.Tip}, remotes.Tracking(source.Where)}

	switch {
	case source.Ahead == 0:
		return site.prepareFastForward(ctx, theirs)
	case op.How == plan.SyncMerge:
		return Merge{With: git.Revision(theirs.ref)}.Prepare(ctx, site)
	case op.How == plan.SyncRebase:
		return Rebase{Onto: git.Revision(theirs.ref)}.Prepare(ctx, site)
	case op.How == plan.SyncRemote:
		title := titleTakeRemote.With("branch", site.branchName(), "other", source.Name)
		return site.prepareJump(ctx, theirs, title, write.Reset(write.Keep, source.Tip), nothingStaged)
	}
	return nil, divergence(site, source)
}

func divergence(site *Site, from git.Counterpart) error {
	return ErrDiverged.With("branch", site.branchName(), "other", from.Name, "ahead", from.Ahead, "behind", from.Behind)
}

func checkRemote(remote string, known []string) error {
	switch {
	case len(known) == 0:
		return ErrNoRemote
	case !slices.Contains(known, remote):
		return ErrChooseRemote.With("known", known)
	}
	return nil
}
