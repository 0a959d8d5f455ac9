package sync

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
)

// ErrRemoteTrunk refuses to delete the server's main branch.
const ErrRemoteTrunk fault.Code = "remote_trunk"

const (
	titleDeleteRemoteBranch message.Key = "title.delete_remote_branch"
	titleDeleteRemoteTag    message.Key = "title.delete_remote_tag"
)

// DeleteBranch deletes a branch on a server, unless it has moved there since the last fetch.
var DeleteBranch = ops.Declare(ops.Declaration{Action: "remote_branch_delete", Fetches: true, InPlans: true}, prepareDeleteBranch)

// DeleteBranchArgs are those of [DeleteBranch].
type DeleteBranchArgs struct {
	Target string `json:"target" help:"the remote branch, such as origin/topic"`
}

func prepareDeleteBranch(ctx context.Context, s *state.State, args DeleteBranchArgs) (*ops.Prepared, error) {
	tracking, err := s.ExistingRef(git.RemoteBranch, args.Target)
	if err != nil {
		return nil, err
	}
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	where, _ := remotes.Source(tracking.Name) // with none, it has no remote
	if err := checkRemote(where.Remote, remotes.Names); err != nil {
		return nil, err
	}
	trunk, err := s.Trunk(ctx)
	if err != nil {
		return nil, err
	}
	if tracking == trunk.Upstream || where.Ref == trunk.Local.Name {
		return nil, ErrRemoteTrunk.With("other", where)
	}

	p := ops.Begin(s)
	p.Preview.Title = titleDeleteRemoteBranch.With("name", where.Ref.Short(), "remote", where.Remote)
	p.Scope.Apart = true
	others := s.Refs.Tips(func(name git.RefName) bool { return name != tracking.Name })
	orphans := git.Range{Include: []git.Hash{tracking.Commit}, Exclude: append(others, s.Head.Commit)}
	if err := describe.Orphans(ctx, s, &p.Preview, orphans); err != nil {
		return nil, err
	}
	return p, p.AddPush(ctx, write.Push{Where: where, From: tracking.ID, Force: true})
}

// DeleteTag deletes a tag on a server, if it is the same there as here. The one here stays.
var DeleteTag = ops.Declare(ops.Declaration{Action: "remote_tag_delete", InPlans: true}, prepareDeleteTag)

func prepareDeleteTag(ctx context.Context, s *state.State, args TagArgs) (*ops.Prepared, error) {
	tag, where, err := args.resolve(ctx, s)
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Preview.Title = titleDeleteRemoteTag.With("name", tag.Name.Short(), "remote", where.Remote)
	p.Scope.Apart = true
	return p, p.AddPush(ctx, write.Push{Where: where, From: tag.ID, Force: true})
}
