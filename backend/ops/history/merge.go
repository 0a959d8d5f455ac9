package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/chain"
	"belay/backend/ops/describe"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// Reasons to refuse a merge or a rebase.
const (
	ErrUpToDate  fault.Code = "up_to_date"
	ErrUnrelated            = git.ErrNoMergeBase
)

const (
	titleMerge       message.Key = "title.merge"
	titleFastForward message.Key = "title.fast_forward"
)

// Merge joins another commit's history to the current branch.
var Merge = ops.Declare(ops.Declaration{Action: "merge", ForAgents: true, InPlans: true}, prepareMerge)

// MergeArgs are those of [Merge].
type MergeArgs struct {
	TargetArgs
	NoFastForward bool `json:"noFastForward" arg:"user" help:"make a merge commit even if the branch could just move"`
}

func prepareMerge(ctx context.Context, s *state.State, args MergeArgs) (*ops.Prepared, error) {
	return onTarget(Merging{AlwaysCommits: args.NoFastForward}.Prepare)(ctx, s, args.TargetArgs)
}

// onTarget makes an operation of what takes a commit, and moves the current branch.
func onTarget(prepare func(context.Context, *state.State, state.Target) (*ops.Prepared, error)) func(context.Context, *state.State, TargetArgs) (*ops.Prepared, error) {
	return func(ctx context.Context, s *state.State, args TargetArgs) (*ops.Prepared, error) {
		target, err := s.ResolveForMove(ctx, args.Target)
		if err != nil {
			return nil, err
		}
		p, err := prepare(ctx, s, target)
		if err != nil {
			return nil, err
		}
		p.PinIfRelative(args.Target)
		return p, nil
	}
}

// PrepareMerge merges a commit into the current branch, which must be idle.
func PrepareMerge(ctx context.Context, s *state.State, other state.Target) (*ops.Prepared, error) {
	return Merging{}.Prepare(ctx, s, other)
}

// Merging is a way to merge. The zero value is git's own.
type Merging struct {
	AlwaysCommits bool
	Message       string
	// Unmade, if set, leads to the commit that is merged, which is still a stand-in.
	Unmade *chain.Chain
}

// Prepare is [PrepareMerge] in that way.
func (m Merging) Prepare(ctx context.Context, s *state.State, other state.Target) (*ops.Prepared, error) {
	base, err := mergeBase(ctx, s, other)
	if err != nil {
		return nil, err
	}
	config, err := s.Repo.Config(ctx, `^merge\.ff$`)
	switch {
	case err != nil:
		return nil, err
	case base == other.ID:
		return nil, ErrUpToDate.With("branch", s.BranchName(), "other", other.Name())
	case base == s.Head.Commit && !config.IsOff("merge.ff") && !m.AlwaysCommits:
		return PrepareFastForward(ctx, s, other)
	}
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}

	merged, err := s.Scratch.MergeCommits(ctx, s.Head.Commit, other.ID)
	if err != nil {
		return nil, err
	}
	text := cmp.Or(m.Message, MergeMessage(other, s.BranchName()))
	// With merge.log, git adds to the message.
	draft := predict.Draft{Parents: []git.Hash{s.Head.Commit, other.ID}, Message: text, IsComposed: true}
	replay := predict.NewReplay(s.Scratch, s.Head.Commit, s.TreeID)
	if err := replay.Commit(ctx, merged, draft, git.Commit{Subject: text}); err != nil {
		return nil, err
	}

	p := beginReplay(s, replay)
	p.Preview.Title = titleMerge.With("other", other.Name(), "branch", s.BranchName())
	p.Preview.Target = other.ID
	if p.Preview.Added, err = s.Scratch.Count(ctx, git.Between(s.Head.Commit, replay.Tip)); err != nil {
		return nil, err
	}
	before := sideBySide(s, other.ID, base)
	after := describe.Graph{Head: p.Head, Base: base, Fates: replay.Fates, Bands: []describe.Band{
		{Commits: git.Range{Include: []git.Hash{replay.Tip}, Exclude: draft.Parents}, Fate: plan.Added},
		before.Bands[0],
		{Commits: before.Bands[1].Commits, Fate: plan.Added},
	}}
	if err := describe.Graphs(ctx, s, &p.Preview, before, after); err != nil {
		return nil, err
	}
	// Git would stash other edits, and if it failed, put them back with other bytes.
	transition := ops.Replaying(s, replay, write.Merge(s.Head.Branch, other.ID, text), setaside.NothingEdited)
	if m.Unmade != nil {
		transition = transition.MergingNew(s, m.Unmade.Make, text)
	}
	return p, p.AddTransition(ctx, transition)
}

// beginReplay starts an operation that takes the current branch to the tip of a replay.
func beginReplay(s *state.State, replay *predict.Replay) *ops.Prepared {
	p := ops.Begin(s)
	p.Head.Commit = replay.Tip
	p.Scope.Refs = []git.RefName{s.Head.Ref()}
	replay.DescribeStop(&p.Preview)
	return p
}

// mergeBase returns the newest commit that another shares with HEAD.
func mergeBase(ctx context.Context, s *state.State, other state.Target) (git.Hash, error) {
	base, err := s.Scratch.MergeBase(ctx, s.Head.Commit, other.ID)
	if err == nil && base == "" {
		return "", ErrUnrelated.With("branch", s.BranchName(), "other", other.Name())
	}
	return base, err
}

// sideBySide pictures the current branch's own commits, and then the other's.
func sideBySide(s *state.State, other, base git.Hash) describe.Graph {
	return describe.Graph{Head: s.Head, Base: base, Bands: []describe.Band{
		{Commits: git.Between(other, s.Head.Commit)},
		{Commits: git.Between(s.Head.Commit, other)},
	}}
}

// PrepareFastForward moves the current branch to a commit that descends from it.
func PrepareFastForward(ctx context.Context, s *state.State, other state.Target) (*ops.Prepared, error) {
	title := titleFastForward.With("branch", s.BranchName(), "other", other.Name())
	return PrepareJump(ctx, s, other.ID, title, write.Merge(s.Head.Branch, other.ID, ""), setaside.AnyState)
}

// PrepareJump moves the current branch straight to a commit, and keeps uncommitted work.
func PrepareJump(ctx context.Context, s *state.State, to git.Hash, title message.Message, command write.Command, requires setaside.Requirement) (*ops.Prepared, error) {
	p, err := ops.BeginMove(ctx, s, to)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = title
	p.Preview.Target = to
	transition, err := ops.Directly(ctx, s, command, to)
	if err != nil {
		return nil, err
	}
	transition.Requires = requires
	return p, p.AddTransition(ctx, transition)
}

// MergeMessage is the one that git would write, had it been given a name rather
// than an id.
func MergeMessage(other state.Target, into string) string {
	kinds := map[git.RefKind]string{git.Branch: "branch", git.RemoteBranch: "remote-tracking branch", git.Tag: "tag"}
	text := fmt.Sprintf("Merge %s '%s'", cmp.Or(kinds[other.Ref.Kind()], "commit"), other.Name())
	if slices.Contains([]string{"main", "master"}, into) {
		return text
	}
	return text + " into " + into
}
