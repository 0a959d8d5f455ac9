package branch

import (
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

// ErrBadUpstream refuses an upstream that is no other branch.
const ErrBadUpstream fault.Code = "bad_upstream"

const (
	titleSetUpstream   message.Key = "title.set_upstream"
	titleUnsetUpstream message.Key = "title.unset_upstream"
)

// SetUpstream chooses the branch that another is compared with, and pulls from.
var SetUpstream = ops.Declare(ops.Declaration{Action: "branch_upstream", InPlans: true}, prepareSetUpstream)

// SetUpstreamArgs are those of [SetUpstream].
type SetUpstreamArgs struct {
	Target   string `json:"target" help:"the branch"`
	Upstream string `json:"upstream" help:"the one to follow, such as origin/main; with none, it follows nothing"`
}

func prepareSetUpstream(ctx context.Context, s *state.State, args SetUpstreamArgs) (*ops.Prepared, error) {
	follower, err := s.ExistingRef(git.Branch, args.Target)
	if err != nil {
		return nil, err
	}
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Scope = recovery.Scope{Configs: []git.RefName{follower.Name}, Apart: true}
	p.Preview.Title = titleUnsetUpstream.With("branch", follower.Name.Short())

	var upstream git.RemoteRef
	if strings.TrimSpace(args.Upstream) != "" {
		upstream = findUpstream(s, remotes, args.Upstream)
		if upstream.Remote == "" || remotes.Tracking(upstream) == follower.Name {
			return nil, ErrBadUpstream.With("name", args.Upstream)
		}
		p.Preview.Title = titleSetUpstream.With("branch", follower.Name.Short(), "other", upstream)
	}
	if upstream == remotes.Upstream(follower.Name) {
		return nil, ops.ErrNothingToDo
	}
	return p, p.AddUpstream(ctx, follower.Name, upstream)
}

// findUpstream is zero if there is no such branch.
func findUpstream(s *state.State, remotes git.Remotes, typed string) git.RemoteRef {
	if tracking := s.Refs.Find(state.RefNamed(git.RemoteBranch, typed)); tracking.Name != "" {
		upstream, _ := remotes.Source(tracking.Name)
		return upstream
	}
	if local := s.Refs.Find(state.RefNamed(git.Branch, typed)); local.Name != "" {
		return git.RemoteRef{Remote: git.ThisRepository, Ref: local.Name}
	}
	return git.RemoteRef{}
}
