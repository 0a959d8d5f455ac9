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
	to := sync.Destination
	if err := checkRemote(to.Where.Remote, sync.Remotes); err != nil {
		return nil, err
	}
	title := titlePush
	switch {
	case s.Head.Commit == "":
		return nil, state.ErrNoCommits
	case to.Tip == s.Head.Commit:
		return nil, ops.ErrNothingToDo
	case to.Tip == "":
		title = titlePublish
	case to.Behind > 0:
		title = titleOverwriteRemote
	}

	p := ops.Begin(s)
	p.Preview.Title = title.With("branch", s.BranchName(), "other", to.Name)
	p.Scope = recovery.Scope{Configs: []git.RefName{s.Head.Branch}, Apart: true}
	if !sync.HasUpstream {
		if err := p.AddUpstream(ctx, s.Head.Branch, to.Where); err != nil {
			return nil, err
		}
	}
	return p, p.AddPush(ctx, write.Push{
		Where: to.Where,
		From:  to.Tip,
		To:    s.Head.Commit,
		Force: to.Behind > 0,
		Local: s.Head.Branch,
	})
}

// PushTag sends one tag. It never replaces one that the server has.
var PushTag = ops.Declare(ops.Declaration{Action: "tag_push", InPlans: true}, preparePushTag)

// PushTagArgs are those of [PushTag].
type PushTagArgs struct {
	ops.Named
	Args
}

func preparePushTag(ctx context.Context, s *state.State, args PushTagArgs) (*ops.Prepared, error) {
	tag, err := s.ExistingRef(git.Tag, args.Which())
	if err != nil {
		return nil, err
	}
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	remote := cmp.Or(args.Remote, remotes.Destination(s.Head.Branch).Remote)
	if err := checkRemote(remote, remotes.Names); err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Preview.Title = titlePushTag.With("name", tag.Name.Short(), "remote", remote)
	p.Scope.Apart = true
	return p, p.AddPush(ctx, write.Push{Where: git.RemoteRef{Remote: remote, Ref: tag.Name}, To: tag.ID, Local: tag.Name})
}
