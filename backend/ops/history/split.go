package history

import (
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/chain"
	"belay/backend/ops/commit"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/view/compare"
)

// ErrSplitsNothing refuses a split that would leave one of its two commits empty.
const ErrSplitsNothing fault.Code = "splits_nothing"

const titleSplit message.Key = "title.split"

const splitAction plan.Action = "split"

// ErrShallowEdge refuses a commit whose own changes are unknown, since its parent was not fetched.
const ErrShallowEdge fault.Code = "shallow_edge"

// Split makes two commits of one of the current branch's. Both keep its author, and no file changes.
var Split = ops.Declare(ops.Declaration{Action: splitAction, InPlans: true}, prepareSplit)

// SplitArgs are those of [Split].
type SplitArgs struct {
	TargetArgs
	Paths   []git.Path  `json:"paths" arg:"limits" help:"the files of the first commit"`
	Lines   []git.Lines `json:"lines" arg:"limits,user" help:"single lines of some of the files"`
	Message string      `json:"message" help:"the message of the first commit"`
	Rest    string      `json:"rest" help:"the message of the second; with none, it keeps the original's"`
	Carrying
}

func prepareSplit(ctx context.Context, s *state.State, args SplitArgs) (*ops.Prepared, error) {
	original, err := s.ResolveForMove(ctx, args.Target)
	if err != nil {
		return nil, err
	}
	commits, err := Rewritable(ctx, s.Scratch, original.Commit, s.Head.Commit)
	if err != nil {
		return nil, err
	}
	if len(original.Parents) == 0 && s.Repo.IsShallow() {
		return nil, ErrShallowEdge.With("subject", original.Subject)
	}
	if strings.TrimSpace(args.Message) == "" {
		return nil, commit.ErrNoMessage
	}
	first, err := firstPart(ctx, s, original.Commit, args)
	if err != nil {
		return nil, err
	}
	halves := splitting{commits: commits, first: first, messages: []string{args.Message, args.Rest}}
	copies, err := halves.chain(ctx, s)
	if err != nil {
		return nil, err
	}
	p, err := beginCopying(ctx, s, copies, s.Head)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleSplit.With("subject", original.Subject)
	p.Preview.Target = original.ID
	p.Also = halves.messages
	p.Run = func(ctx context.Context, w *write.Writer) error { return halves.run(ctx, s, w) }
	if err := p.ShowChanges(ctx, original.FirstParent(), first); err != nil {
		return nil, err
	}

	again := args
	again.Carrying = alone
	if p, err = args.carry(ctx, s, p, ops.NewRequest(splitAction, again), unshifted(commits)); err != nil {
		return nil, err
	}
	p.PinIfRelative(args.Target)
	return p, nil
}

// firstPart returns the tree that has only the chosen changes of a commit.
func firstPart(ctx context.Context, s *state.State, original git.Commit, args SplitArgs) (git.Hash, error) {
	parent := original.FirstParent()
	files, err := s.Scratch.DifferingFiles(ctx, parent, original.ID)
	if err != nil {
		return "", err
	}
	changed, err := s.Scratch.ChangedEntries(ctx, parent, original.ID)
	if err != nil {
		return "", err
	}
	chosen := git.Index{}
	for _, path := range args.Paths {
		file, err := git.Status{Changes: files}.Find(path)
		if err != nil {
			return "", err
		}
		for _, touched := range file.Paths() {
			chosen.Set(touched, changed[touched])
		}
		if i := slices.IndexFunc(args.Lines, func(lines git.Lines) bool { return lines.Path == path }); i >= 0 {
			part, err := compare.PartOf(ctx, s.Scratch, git.PatchRequest{File: file, From: parent, To: original.ID}, args.Lines[i])
			if err != nil {
				return "", err
			}
			chosen.Set(path, part)
		}
	}

	before, err := s.Scratch.TreeOf(ctx, parent)
	if err != nil {
		return "", err
	}
	first, err := s.Scratch.EditTree(ctx, parent, git.Selection{Entries: chosen})
	if err == nil && (first == before || first == original.Tree) {
		err = ErrSplitsNothing
	}
	return first, err
}

// splitting is a split of the first of some commits.
type splitting struct {
	commits []git.Commit
	// first is the tree of the first half. A blank message is the original's.
	first    git.Hash
	messages []string
}

func (sp splitting) chain(ctx context.Context, s *state.State) (*chain.Chain, error) {
	original := sp.commits[0]
	authored, err := s.Scratch.Authored(ctx, original.ID)
	if err != nil {
		return nil, err
	}
	copies, err := chain.On(ctx, s, original.FirstParent())
	if err != nil {
		return nil, err
	}
	for i, tree := range []git.Hash{sp.first, original.Tree} {
		if text := strings.TrimSpace(sp.messages[i]); text != "" {
			err = errors.Join(err, copies.Add(authored.WithMessage(text), tree))
		} else {
			err = errors.Join(err, copies.Copy(original, tree))
		}
	}
	for _, later := range sp.commits[1:] {
		err = errors.Join(err, copies.Copy(later, later.Tree))
	}
	return copies, err
}

// run puts each new message before the commit-msg hook first.
func (sp splitting) run(ctx context.Context, s *state.State, w *write.Writer) (err error) {
	sp.messages = slices.Clone(sp.messages)
	for i, text := range sp.messages {
		if strings.TrimSpace(text) == "" {
			continue
		}
		if sp.messages[i], err = w.CheckMessage(ctx, text); err != nil {
			return err
		}
	}
	copies, err := sp.chain(ctx, s)
	if err != nil {
		return err
	}
	return copies.MoveNow(ctx, w, s.Head.Ref(), s.Head.Commit)
}
