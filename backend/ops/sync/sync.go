// Package sync holds the operations that concern a server.
package sync

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
)

// Reasons to refuse a sync.
const (
	ErrNoRemote     fault.Code = "no_remote"
	ErrChooseRemote fault.Code = "choose_remote"
	ErrDiverged     fault.Code = "diverged"
	ErrInSync       fault.Code = "in_sync"
)

const titleTakeRemote message.Key = "title.take_remote"

// These bring the current branch and its remote together, as of the last fetch.
var (
	Sync = declare(ops.Declaration{
		Action: "sync",
		Hint: "sync fetches, then fast-forwards or pushes; if the branch has diverged, choose sync_merge, sync_rebase, " +
			"sync_remote (take the remote's version) or sync_local (overwrite the remote).",
		ForAgents: true,
	}, pullOrPush)
	Pull       = declare(ops.Declaration{Action: "pull", ForAssistant: true}, pulling(refuseDiverged))
	Push       = declare(ops.Declaration{Action: "push", ForAgents: true}, push)
	Merge      = declare(ops.Declaration{Action: "sync_merge", ForAgents: true}, pulling(merge))
	Rebase     = declare(ops.Declaration{Action: "sync_rebase", ForAgents: true}, pulling(rebase))
	TakeRemote = declare(ops.Declaration{Action: "sync_remote", ForAgents: true}, takeRemote)
	KeepLocal  = declare(ops.Declaration{Action: "sync_local", ForAgents: true}, overwriteRemote)
)

// Args are those of each way to sync.
type Args struct {
	Remote string `json:"remote" arg:"user" help:"the remote to push to, if not where the config says"`
}

// way is one way to sync a branch that stands so against its remotes.
type way func(context.Context, *state.State, git.Sync) (*ops.Prepared, error)

func declare(declaration ops.Declaration, prepare way) ops.Operation[Args] {
	declaration.Fetches = true
	declaration.InPlans = true
	return ops.Declare(declaration, func(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
		sync, err := s.Sync(ctx, args.Remote)
		switch {
		case err != nil:
			return nil, err
		case sync.Step == git.NoSync:
			return nil, ErrNoRemote
		case s.Head.Branch == "":
			return nil, cmp.Or[error](s.CheckIdle(), ops.ErrDetached)
		}
		return prepare(ctx, s, sync)
	})
}

func pullOrPush(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	if sync.Step == git.Push || sync.Step == git.Publish {
		return push(ctx, s, sync)
	}
	return pulling(refuseDiverged)(ctx, s, sync)
}

// pulling fast-forwards if it can, and otherwise takes another way.
func pulling(ifDiverged way) way {
	return func(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
		if sync.Source.Behind == 0 {
			return nil, ErrInSync.With("branch", s.BranchName())
		}
		if err := s.CheckIdle(); err != nil {
			return nil, err
		}
		if sync.Source.Ahead > 0 {
			return ifDiverged(ctx, s, sync)
		}
		source, err := sourceOf(ctx, s, sync)
		if err != nil {
			return nil, err
		}
		return history.PrepareFastForward(ctx, s, source)
	}
}

// sourceOf is the remote branch that commits are taken from.
func sourceOf(ctx context.Context, s *state.State, sync git.Sync) (state.Target, error) {
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return state.Target{}, err
	}
	commit, err := s.Scratch.Commit(ctx, git.Revision(sync.Source.Tip))
	return state.Target{Commit: commit, Ref: remotes.Tracking(sync.Source.Where)}, err
}

func refuseDiverged(_ context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	return nil, divergence(s, sync.Source)
}

func merge(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	source, err := sourceOf(ctx, s, sync)
	if err != nil {
		return nil, err
	}
	return history.PrepareMerge(ctx, s, source)
}

func rebase(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	source, err := sourceOf(ctx, s, sync)
	if err != nil {
		return nil, err
	}
	return history.PrepareRebase(ctx, s, source)
}

func takeRemote(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	source := sync.Source
	if source.Ahead == 0 { // there is nothing to give up
		return pulling(refuseDiverged)(ctx, s, sync)
	}
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	title := titleTakeRemote.With("branch", s.BranchName(), "other", source.Name)
	return history.PrepareJump(ctx, s, source.Tip, title, write.Reset(write.Keep, source.Tip), setaside.NothingStaged)
}

func divergence(s *state.State, from git.Counterpart) error {
	return ErrDiverged.With("branch", s.BranchName(), "other", from.Name, "ahead", from.Ahead, "behind", from.Behind)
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
