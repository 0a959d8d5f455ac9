package history

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const titleSquashMerge message.Key = "title.squash_merge"

// SquashMerge adds all that another branch has changed to the current one, as one commit. It
// picks a commit that has those changes, so a conflict is continued or aborted as any other is.
var SquashMerge = ops.Declare(ops.Declaration{Action: "merge_squash", ForAssistant: true, InPlans: true}, prepareSquashMerge)

// SquashMergeArgs are those of [SquashMerge].
type SquashMergeArgs struct {
	TargetArgs
	Message string `json:"message" help:"the message"`
}

// Messages implements [ops.WithMessages].
func (a *SquashMergeArgs) Messages() []*string { return []*string{&a.Message} }

func prepareSquashMerge(ctx context.Context, s *state.State, args SquashMergeArgs) (*ops.Prepared, error) {
	other, err := s.ResolveForMove(ctx, args.Target)
	if err != nil {
		return nil, err
	}
	base, err := mergeBase(ctx, s, other)
	if err != nil {
		return nil, err
	}
	text := strings.TrimSpace(args.Message)
	if text == "" {
		return nil, commit.ErrNoMessage
	}
	p, err := PrepareSquash(ctx, s, other, base, text)
	if err != nil {
		return nil, err
	}
	p.PinIfRelative(args.Target)
	return p, nil
}

// PrepareSquash adds the change from base to another commit, which may be a stand-in, as one commit.
func PrepareSquash(ctx context.Context, s *state.State, other state.Target, base git.Hash, text string) (*ops.Prepared, error) {
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	replay := predict.NewReplay(s.Scratch, s.Head.Commit, s.TreeID)
	change, err := replay.ChangeOf(ctx, other.Commit, base, false)
	if err != nil {
		return nil, err
	}
	draft := predict.Draft{Parents: []git.Hash{s.Head.Commit}, Message: text}
	if err := replay.Commit(ctx, change.Merged, draft, git.Commit{Subject: predict.SubjectOf(text)}); err != nil {
		return nil, err
	}
	if len(replay.Written) == 0 {
		return nil, ErrUpToDate.With("branch", s.BranchName(), "other", other.Name())
	}

	p, err := ops.BeginMove(ctx, s, replay.Tip)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleSquashMerge.With("other", other.Name(), "branch", s.BranchName())
	p.Preview.Target = other.ID
	replay.DescribeStop(&p.Preview)
	if replay.Stop != nil {
		p.Preview.After[0].Fate = plan.Conflicting
	}
	transition := ops.Replaying(s, replay, write.Pick(git.CherryPicking, "<new>", 0), setaside.NothingStaged)
	transition.Run = pickingSquashed(s, base, other.Tree, text)
	if err := p.AddTransition(ctx, transition); err != nil {
		return nil, err
	}
	p.Preview.Commands = slices.Insert(p.Preview.Commands, 0, write.CommitTreeCommand)
	return p, nil
}

// pickingSquashed makes one commit that leads from base to a tree, and picks it.
func pickingSquashed(s *state.State, base, tree git.Hash, text string) ops.Run {
	return func(ctx context.Context, w *write.Writer) error {
		checked, err := w.CheckMessage(ctx, text)
		if err != nil {
			return err
		}
		if err := s.ImportObjects(ctx, w, tree); err != nil {
			return err
		}
		squashed, err := w.CommitTree(ctx, write.NewCommit{Tree: tree, Parent: base, Authored: git.Authored{}.WithMessage(checked)})
		if err != nil {
			return err
		}
		return w.Run(ctx, write.Pick(git.CherryPicking, squashed, 0))
	}
}
