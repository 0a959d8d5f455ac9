package sync

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

const (
	titlePush            message.Key = "title.push"
	titlePublish         message.Key = "title.publish"
	titleOverwriteRemote message.Key = "title.overwrite_remote"
	titlePushTag         message.Key = "title.push_tag"
)

// push refuses to drop a commit from the server.
func push(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	to := sync.Destination
	switch {
	case to.Behind == 0, s.Head.Commit == "":
		return overwriteRemote(ctx, s, sync)
	case to.Ahead == 0:
		return nil, ops.ErrNothingToDo
	}
	return nil, divergence(s, to)
}

// overwriteRemote makes the server's branch the same as the current one.
func overwriteRemote(ctx context.Context, s *state.State, sync git.Sync) (*ops.Prepared, error) {
	return sending(ctx, s, s.Head, sync)
}

// PushBranch makes a server's branch the same as any local one, with a lease if that drops commits.
var PushBranch = ops.Declare(ops.Declaration{Action: "branch_push", ForAssistant: true, Fetches: true, InPlans: true}, preparePushBranch)

// PushBranchArgs are those of [PushBranch].
type PushBranchArgs struct {
	Target string `json:"target" help:"the branch"`
	Args
}

func preparePushBranch(ctx context.Context, s *state.State, args PushBranchArgs) (*ops.Prepared, error) {
	ref, err := s.ExistingRef(git.Branch, args.Target)
	if err != nil {
		return nil, err
	}
	local := git.Head{Branch: ref.Name, Commit: ref.Commit}
	sync, err := s.SyncOf(ctx, local, args.Remote)
	if err != nil {
		return nil, err
	}
	return sending(ctx, s, local, sync)
}

func sending(ctx context.Context, s *state.State, local git.Head, sync git.Sync) (*ops.Prepared, error) {
	to := sync.Destination
	if err := checkRemote(to.Where.Remote, sync.Remotes); err != nil {
		return nil, err
	}
	title := titlePush
	switch {
	case local.Commit == "":
		return nil, state.ErrNoCommits
	case to.Tip == local.Commit:
		return nil, ops.ErrNothingToDo
	case to.Tip == "":
		title = titlePublish
	case to.Behind > 0:
		title = titleOverwriteRemote
	}

	p := ops.Begin(s)
	p.Preview.Title = title.With("branch", local.Branch.Short(), "other", to.Name)
	p.Scope = recovery.Scope{Configs: []git.RefName{local.Branch}, Apart: true}
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	if takesUpstream(remotes.Upstream(local.Branch), sync) {
		if err := p.AddUpstream(ctx, local.Branch, to.Where); err != nil {
			return nil, err
		}
	}
	return p, p.AddPush(ctx, write.Push{
		Where: to.Where,
		From:  to.Tip,
		To:    local.Commit,
		Force: to.Behind > 0,
		Local: local.Branch,
	})
}

// takesUpstream reports whether a branch is to follow where it is pushed. One that was started from
// origin/main does so once it is published there. One that is pushed to a fork goes on following the original.
func takesUpstream(upstream git.RemoteRef, sync git.Sync) bool {
	to := sync.Destination
	return !sync.HasUpstream || to.Tip == "" && upstream.Remote == to.Where.Remote
}

// PushTag sends one tag. It never replaces one that the server has.
var PushTag = ops.Declare(ops.Declaration{Action: "tag_push", InPlans: true}, preparePushTag)

// TagArgs name a tag, and the server to change.
type TagArgs struct {
	ops.Named
	Args
}

func (a TagArgs) resolve(ctx context.Context, s *state.State) (git.Ref, git.RemoteRef, error) {
	tag, err := s.ExistingRef(git.Tag, a.Which())
	if err != nil {
		return git.Ref{}, git.RemoteRef{}, err
	}
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return git.Ref{}, git.RemoteRef{}, err
	}
	remote := cmp.Or(a.Remote, remotes.Destination(s.Head.Branch).Remote)
	return tag, git.RemoteRef{Remote: remote, Ref: tag.Name}, checkRemote(remote, remotes.Names)
}

func preparePushTag(ctx context.Context, s *state.State, args TagArgs) (*ops.Prepared, error) {
	tag, where, err := args.resolve(ctx, s)
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Preview.Title = titlePushTag.With("name", tag.Name.Short(), "remote", where.Remote)
	p.Scope.Apart = true
	return p, p.AddPush(ctx, write.Push{Where: where, To: tag.ID, Local: tag.Name})
}
