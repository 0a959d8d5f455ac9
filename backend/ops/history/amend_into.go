package history

import (
	"context"
	"slices"
	"strconv"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const (
	titleAmendInto message.Key = "title.amend_into"
	titleFixup     message.Key = "title.fixup"
)

const amendIntoAction plan.Action = "amend_into"

// AmendInto puts chosen changes into an earlier commit of the current branch. It is a
// plan of two steps: a commit, hooks and all, and then [FixupLast].
var AmendInto = ops.Declare(ops.Declaration{Action: amendIntoAction, ForAssistant: true, InPlans: true}, prepareAmendInto)

// AmendIntoArgs are those of [AmendInto].
type AmendIntoArgs struct {
	TargetArgs
	commit.Content
	Carrying
}

func prepareAmendInto(ctx context.Context, s *state.State, args AmendIntoArgs) (*ops.Prepared, error) {
	into, err := s.ResolveForMove(ctx, args.Target)
	if err != nil {
		return nil, err
	}
	// The second step counts from the new commit, since an earlier step of a larger plan
	// may be what makes the target.
	commits, err := Rewritable(ctx, s.Scratch, into.Commit, s.Head.Commit)
	if err != nil {
		return nil, err
	}
	p, err := ops.Compose(ctx, s,
		commit.Commit.Request(commit.Args{Message: "fixup! " + into.Subject, Content: args.Content}),
		FixupLast.Request(TargetArgs{Target: ancestor(len(commits))}),
	)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleAmendInto.With("subject", into.Subject)
	p.Preview.Target = into.ID
	p.Preview.Added = 0
	p.Preview.Messages = nil

	again := ops.NewRequest(amendIntoAction, AmendIntoArgs{TargetArgs: args.TargetArgs, Content: args.Content, Carrying: alone})
	if p, err = args.carry(ctx, s, p, again, unshifted(commits)); err != nil {
		return nil, err
	}
	p.PinIfRelative(args.Target)
	return p, nil
}

// FixupLast folds the last commit into an earlier one, which keeps its message.
var FixupLast = ops.Declare(ops.Declaration{Action: "fixup", InPlans: true}, onTarget(prepareFixup))

func prepareFixup(ctx context.Context, s *state.State, into state.Target) (*ops.Prepared, error) {
	last, err := s.Scratch.Commit(ctx, git.Revision(s.Head.Commit))
	if err != nil {
		return nil, err
	}
	if into.ID == last.ID {
		return nil, ErrNothingToJoin.With("subject", last.Subject)
	}
	commits, err := Rewritable(ctx, s.Scratch, into.Commit, last.FirstParent())
	if err != nil {
		return nil, err
	}
	var items []TodoItem
	for _, commit := range commits {
		items = append(items, TodoItem{Commit: commit.ID, Verb: Pick})
	}
	items = slices.Insert(items, 1, TodoItem{Commit: last.ID, Verb: Fixup})

	// A commit that an earlier step makes is not there to be counted as rewritten.
	shown := s.Head
	if last.IsStandIn() {
		shown.Commit = last.FirstParent()
	}
	p, err := rewriting(ctx, s, titleFixup.With("subject", into.Subject), items, shown)
	if err != nil {
		return nil, err
	}
	p.Preview.Target = into.ID
	return p, nil
}

func ancestor(generations int) string { return "HEAD~" + strconv.Itoa(generations) }
