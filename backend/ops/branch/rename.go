package branch

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

const titleRenameBranch message.Key = "title.rename_branch"

// Rename gives a branch another name.
var Rename = ops.Declare(ops.Declaration{Action: "branch_rename", ForAssistant: true, InPlans: true}, prepareRename)

// RenameArgs are those of [Rename].
type RenameArgs struct {
	Target string `json:"target" help:"the branch, by default the current one"`
	Name   string `json:"name" help:"its new name"`
}

func prepareRename(ctx context.Context, s *state.State, args RenameArgs) (*ops.Prepared, error) {
	if args.Target == "" && s.Head.Branch == "" {
		return nil, cmp.Or[error](s.CheckIdle(), ops.ErrDetached)
	}
	from := state.RefNamed(git.Branch, cmp.Or(args.Target, s.BranchName()))
	to := state.RefNamed(git.Branch, args.Name)
	isCurrent := from == s.Head.Branch
	ref, err := s.ExistingRef(git.Branch, from.Short())
	switch {
	case from == s.Stop.Branch:
		return nil, recovery.ErrBusy.With("operation", s.Stop.Operation)
	case err != nil && !isCurrent: // an unborn branch has no ref
		return nil, err
	case strings.HasPrefix(from.Short(), "-"):
		return nil, git.ErrUnsafeValue.With("value", from.Short())
	}
	if err := s.CheckFree(ctx, from); err != nil {
		return nil, err
	}
	if err := s.CheckNewRef(ctx, to); err != nil {
		return nil, err
	}
	sections, err := s.BranchConfig(ctx)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Preview.Title = titleRenameBranch.With("branch", from.Short(), "name", to.Short())
	p.Preview.Target = ref.Commit
	p.Scope = recovery.Scope{Refs: []git.RefName{from, to}, Apart: !isCurrent}
	if isCurrent {
		p.Head.Branch = to
	}
	p.AddCommands(write.RenameBranch(from, to))
	p.ExpectRefs(write.RefUpdate{Name: from, From: ref.ID}, write.RefUpdate{Name: to, To: ref.ID})
	p.ExpectBranchConfig(from, nil)
	p.ExpectBranchConfig(to, sections[from].Renamed(from, to))
	return p, nil
}
