package stack

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/view/branches"
)

// Reasons to refuse a restack.
const (
	ErrStackInPlace  fault.Code = "stack_in_place"
	ErrTrunkDiverged fault.Code = "trunk_diverged"
)

const (
	titleRestack message.Key = "title.restack"

	noteMergedStays message.Key = "note.merged_stays"
	noteLandedBelow message.Key = "note.landed_below"
	noteGoneBelow   message.Key = "note.gone_below"
)

// Restack puts a stack's lowest branch on the main one, and each other on its parent. It leaves
// out the work that has landed.
var Restack = ops.Declare(ops.Declaration{
	Action:    "restack",
	Hint:      "restack rebases each branch of a stack on its parent, and the lowest on the main branch.",
	ForAgents: true,
	InPlans:   true,
}, prepareRestack)

// restacking is a restack whose steps are being worked out.
type restacking struct {
	stack
	state *state.State
	// onto is the main branch here or on its remote, whichever is further.
	onto  git.Ref
	moved map[git.RefName]bool
	steps []plan.Request
	notes plan.Preview
}

func prepareRestack(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	found, err := args.find(ctx, s)
	if err != nil {
		return nil, err
	}
	r := restacking{stack: found, state: s, moved: map[git.RefName]bool{}}
	if r.onto, err = furthest(ctx, s, found.trunk); err != nil {
		return nil, err
	}
	for _, each := range r.branches {
		if err := r.add(ctx, each); err != nil {
			return nil, err
		}
	}
	if len(r.steps) == 0 {
		return nil, ErrStackInPlace.With("branch", r.name, "other", r.onto.Name.Short())
	}

	p, err := ops.Compose(ctx, s, r.steps...)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleRestack.With("count", len(r.steps), "other", r.onto.Name.Short())
	p.Preview.Target = r.onto.Commit
	p.Preview.Dropped += r.notes.Dropped
	p.Preview.Notes = append(r.notes.Notes, p.Preview.Notes...)
	return p, nil
}

// furthest returns the main branch that has all of the other. Work counts as merged in either, so
// with neither, some that is left out could be missing.
func furthest(ctx context.Context, s *state.State, trunk git.Trunk) (git.Ref, error) {
	behind, err := s.Scratch.Count(ctx, git.Between(trunk.Local.Commit, trunk.Upstream.Commit))
	if err != nil || behind == 0 {
		return trunk.Local, err
	}
	ahead, err := s.Scratch.Count(ctx, git.Between(trunk.Upstream.Commit, trunk.Local.Commit))
	if ahead > 0 {
		err = ErrTrunkDiverged.With("branch", trunk.Local.Name.Short(), "other", trunk.Upstream.Name.Short())
	}
	return trunk.Upstream, err
}

func (r *restacking) add(ctx context.Context, each branches.Branch) error {
	if each.Merged {
		r.notes.Note(noteMergedStays.With("branch", each.Name.Short(), "other", r.onto.Name.Short()))
		return nil
	}
	onto, from, err := r.placeOf(ctx, each)
	if err != nil {
		return err
	}
	missing, err := r.state.Scratch.Count(ctx, git.Between(each.Tip, onto.Commit))
	if err != nil || missing == 0 && !r.moved[onto.Name] {
		return err
	}
	r.moved[each.Name] = true
	args := history.RebaseBranchArgs{Target: each.Name.Typed(), Onto: onto.Name.Typed()}
	if err := args.StandOn(ctx, r.state, each.Name, from); err != nil {
		return err
	}
	r.steps = append(r.steps, history.RebaseBranch.Request(args))
	return r.warnOfGone(ctx, each)
}

// warnOfGone names the commits below a branch that its parent has dropped, since it loses them too.
func (r *restacking) warnOfGone(ctx context.Context, each branches.Branch) error {
	parent := branches.Survey{Branches: r.branches}.Find(each.Parent)
	if parent.Name == "" || parent.Tip == each.Base {
		return nil
	}
	former, err := r.state.Scratch.Log(ctx, git.LogRequest{From: each.Base, Not: parent.Tip, Limit: -1})
	if err != nil {
		return err
	}
	present, err := r.state.Scratch.Log(ctx, git.LogRequest{From: parent.Tip, Not: each.Base, Limit: -1})
	for _, gone := range git.Uncopied(former, present) {
		r.notes.Dropped++
		r.notes.Warn(noteGoneBelow.With("branch", each.Name.Short(), "other", parent.Name.Short(), "subject", gone.Subject))
	}
	return err
}

// placeOf returns what a branch is to stand on, and the commit below its own work, if the two differ.
func (r *restacking) placeOf(ctx context.Context, each branches.Branch) (onto git.Ref, from git.Hash, _ error) {
	parent := branches.Survey{Branches: r.branches}.Find(each.Parent)
	if parent.Name != "" && !parent.Merged {
		return git.Ref{Name: parent.Name, Commit: parent.Tip}, each.Base, nil
	}
	if parent.Name != "" {
		return r.onto, each.Base, nil
	}
	// The branch below it may have been squashed and then deleted.
	landed, err := branches.LastLanded(ctx, r.state.Scratch.Repository, each.Tip, git.Trunk{Local: r.onto})
	if landed != "" {
		r.notes.Note(noteLandedBelow.With("branch", each.Name.Short(), "other", r.onto.Name.Short()))
	}
	return r.onto, landed, err
}
