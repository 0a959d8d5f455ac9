// Package branch holds the operations on branches and tags.
package branch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const (
	titleSwitch    message.Key = "title.switch"
	titleSwitchNew message.Key = "title.switch_new"
	titleDetach    message.Key = "title.detach"
)

// Checkout switches to a branch or a commit, and takes uncommitted work along. Its target
// names a local branch before all else. For a remote branch, it makes a local one that follows it.
var Checkout = ops.Declare(ops.Declaration{Action: "checkout", ForAgents: true, InPlans: true}, prepareCheckout)

// CheckoutArgs are those of [Checkout].
type CheckoutArgs struct {
	Target        string             `json:"target" help:"the commit or branch, such as HEAD~2"`
	Name          string             `json:"name" help:"the new branch"`
	IfUncommitted plan.IfUncommitted `json:"ifUncommitted" arg:"user" help:"refuse or overwrite, as git does without and with --force"`
}

// destination is where a checkout leads.
type destination struct {
	git.Head
	isNew bool
	// upstream is the remote branch for a new branch to follow, if any.
	upstream git.RemoteRef
}

func prepareCheckout(ctx context.Context, s *state.State, args CheckoutArgs) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	to, err := findDestination(ctx, s, args)
	if err != nil {
		return nil, err
	}
	if err := to.check(ctx, s, args.IfUncommitted); err != nil {
		return nil, err
	}

	p, err := ops.BeginSwitch(ctx, s, to.Head)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = to.title()
	p.Preview.Target = to.Commit
	p.PinIfRelative(args.Target)
	if to.isNew {
		p.Scope.Refs = []git.RefName{to.Branch}
	}
	if to.upstream.Remote != "" {
		if err := p.AddUpstream(ctx, to.Branch, to.upstream); err != nil {
			return nil, err
		}
	}

	transition, err := ops.Directly(ctx, s, write.Switch(to.Head, to.isNew), to.Commit)
	if err != nil {
		return nil, err
	}
	if args.IfUncommitted == plan.Overwrite {
		if transition.Discarded, err = forcedOut(ctx, s, transition.Written); err != nil {
			return nil, err
		}
	}
	if err := p.AddTransition(ctx, transition); err != nil {
		return nil, err
	}
	atRisk := pathlist.Union(p.Preview.Overwrites, p.Preview.Conflicts)
	if args.IfUncommitted == plan.Refuse && len(atRisk) > 0 {
		return nil, ops.ErrNeedsForce.With("path", atRisk[0])
	}
	return p, nil
}

func (d destination) check(ctx context.Context, s *state.State, ifUncommitted plan.IfUncommitted) error {
	switch {
	case d.isNew:
		return s.CheckNewRef(ctx, d.Branch)
	case d.Head == s.Head && ifUncommitted != plan.Overwrite:
		return ops.ErrNothingToDo
	case strings.HasPrefix(d.Branch.Short(), "-"):
		return git.ErrUnsafeValue.With("value", d.Branch.Short())
	}
	return s.CheckFree(ctx, d.Branch)
}

func (d destination) title() message.Message {
	switch {
	case d.isNew:
		return titleSwitchNew.With("branch", d.Branch.Short())
	case d.Branch == "":
		return titleDetach.With("commit", d.Commit.Short())
	}
	return titleSwitch.With("branch", d.Branch.Short())
}

func findDestination(ctx context.Context, s *state.State, args CheckoutArgs) (destination, error) {
	var named git.RefName
	if args.Name != "" {
		named = state.RefNamed(git.Branch, args.Name)
	}
	if named != "" && args.Target == "" {
		return destination{Head: git.Head{Branch: named, Commit: s.Head.Commit}, isNew: true}, nil
	}
	if local := s.Refs.Find(state.RefNamed(git.Branch, args.Target)); named == "" && local.Name != "" {
		return toExisting(local), nil
	}

	remotes, err := s.Remotes(ctx)
	if err != nil {
		return destination{}, err
	}
	at, err := resolveOrGuess(ctx, s, remotes, args.Target)
	if err != nil {
		return destination{}, err
	}
	upstream, _ := remotes.Source(at.Ref)
	if upstream.Ref.Kind() != git.Branch || named != "" && named != upstream.Ref {
		upstream = git.RemoteRef{}
	}
	branch := cmp.Or(named, upstream.Ref)
	if local := s.Refs.Find(branch); named == "" && local.Name != "" && remotes.Upstream(local.Name) == upstream {
		return toExisting(local), nil
	}
	return destination{Head: git.Head{Branch: branch, Commit: at.ID}, isNew: branch != "", upstream: upstream}, nil
}

func toExisting(branch git.Ref) destination {
	return destination{Head: git.Head{Branch: branch.Name, Commit: branch.Commit}}
}

// resolveOrGuess takes "topic" for origin/topic if no other remote has one, as git does.
func resolveOrGuess(ctx context.Context, s *state.State, remotes git.Remotes, typed string) (state.Target, error) {
	target, err := s.Resolve(ctx, typed)
	if err == nil {
		return target, nil
	}
	guesses := slices.DeleteFunc(slices.Clone(s.Refs), func(ref git.Ref) bool {
		source, _ := remotes.Source(ref.Name)
		return source.Ref != state.RefNamed(git.Branch, typed)
	})
	if len(guesses) != 1 {
		return state.Target{}, err
	}
	return state.Target{Commit: git.Commit{ID: guesses[0].Commit}, Ref: guesses[0].Name}, nil
}

// forcedOut lists what `git checkout --force` throws away: every change to a
// tracked file, and the untracked files that are in the way.
func forcedOut(ctx context.Context, s *state.State, written git.Tree) ([]git.Path, error) {
	work, err := s.Work(ctx)
	if err != nil {
		return nil, err
	}
	inTheWay, err := s.InTheWay(written.Paths(), written)
	if err != nil {
		return nil, err
	}
	untracked := pathlist.Where(inTheWay, func(path git.Path) bool { return !s.IsTracked(path) })
	return s.WithObstacles(s.HeadBase(), pathlist.Union(work.Staged, work.Unstaged, untracked))
}
