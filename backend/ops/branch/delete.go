package branch

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// ErrCurrentBranch refuses to delete the branch that is checked out.
const ErrCurrentBranch fault.Code = "current_branch"

const (
	titleDeleteBranch message.Key = "title.delete_branch"
	titleDeleteTag    message.Key = "title.delete_tag"
	noteNothingLost   message.Key = "note.nothing_lost"
)

// Delete deletes a branch with its config, on this computer only.
var Delete = ops.Declare(ops.Declaration{Action: "branch_delete", ForAgents: true, InPlans: true}, deleting(git.Branch, titleDeleteBranch))

// DeleteTag deletes a tag, on this computer only.
var DeleteTag = ops.Declare(ops.Declaration{Action: "tag_delete", InPlans: true}, deleting(git.Tag, titleDeleteTag))

func deleting(kind git.RefKind, title message.Key) func(context.Context, *state.State, ops.Named) (*ops.Prepared, error) {
	return func(ctx context.Context, s *state.State, args ops.Named) (*ops.Prepared, error) {
		ref, err := s.ExistingRef(kind, args.Which())
		if err != nil {
			return nil, err
		}
		p, err := prepareDelete(ctx, s, ref)
		if err != nil {
			return nil, err
		}
		p.Preview.Title = title.With("name", ref.Name.Short())
		return p, nil
	}
}

func prepareDelete(ctx context.Context, s *state.State, ref git.Ref) (*ops.Prepared, error) {
	if ref.Name == s.FinalHead("").Branch {
		return nil, ErrCurrentBranch.With("branch", ref.Name.Short())
	}
	if err := s.CheckFree(ctx, ref.Name); err != nil {
		return nil, err
	}
	sections, err := s.BranchConfig(ctx)
	if err != nil {
		return nil, err
	}

	p := ops.BeginRefUpdate(s, write.RefUpdate{Name: ref.Name, From: ref.ID}, "delete")
	p.Preview.Target = ref.Commit
	if len(sections[ref.Name]) > 0 {
		p.AddCommands(write.BranchConfigCommands(ref.Name, sections[ref.Name], nil)...)
		p.ExpectBranchConfig(ref.Name, nil)
	}

	others := s.Refs.Tips(func(name git.RefName) bool { return name != ref.Name })
	orphans := git.Range{Include: []git.Hash{ref.Commit}, Exclude: append(others, s.Head.Commit)}
	if err := describe.Orphans(ctx, s, &p.Preview, orphans); err != nil {
		return nil, err
	}
	if p.Preview.Dropped == 0 {
		p.Preview.Note(noteNothingLost.With())
		return p, nil
	}
	base, err := describe.CommitBelow(ctx, s, orphans)
	if err != nil {
		return nil, err
	}
	before := describe.Graph{Head: s.Head, Base: base, Bands: []describe.Band{{Commits: orphans, Fate: plan.Dropped}}}
	after := describe.Graph{Head: s.Head, Base: base}
	return p, describe.Graphs(ctx, s, &p.Preview, before, after)
}

// AddDeletions deletes branches with their config, after all that an operation does so far.
func AddDeletions(ctx context.Context, s *state.State, p *ops.Prepared, deleted ...git.Ref) error {
	sections, err := s.BranchConfig(ctx)
	if err != nil {
		return err
	}
	var updates []write.RefUpdate
	for _, ref := range deleted {
		update := write.RefUpdate{Name: ref.Name, From: ref.ID}
		updates = append(updates, update)
		p.Scope.Refs = append(p.Scope.Refs, ref.Name)
		p.Preview.Commands = append(p.Preview.Commands, update.String())
	}
	p.ExpectRefs(updates...)
	p.Run = ops.InOrder(p.Run, func(ctx context.Context, w *write.Writer) error { return w.UpdateRefs(ctx, "delete", updates) })
	for _, ref := range deleted {
		p.AddCommands(write.BranchConfigCommands(ref.Name, sections[ref.Name], nil)...)
		p.ExpectBranchConfig(ref.Name, nil)
	}
	return nil
}
