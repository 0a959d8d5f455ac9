// Package commit holds the operations on uncommitted changes and on the last commit.
package commit

import (
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/predict"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// Reasons to refuse a commit.
const (
	ErrNoMessage       fault.Code = "commit_no_message"
	ErrNothingToCommit fault.Code = "commit_empty"
)

const (
	titleCommit       message.Key = "title.commit"
	titleCommitSeries message.Key = "title.commit_series"
)

const commitAction plan.Action = "commit"

// Commit records chosen files as they are on disk, in one commit or a series. What is
// staged for other files stays staged.
var Commit = ops.Declare(ops.Declaration{
	Action:    commitAction,
	Hint:      "commit with no paths takes what the user has checked; it never takes lines that they unchecked in a partly checked file.",
	ForAgents: true,
	InPlans:   true,
	AtStop:    true,
}, prepareCommit)

// Args are those of [Commit].
type Args struct {
	Message string `json:"message" help:"the message"`
	SignOff bool   `json:"signOff" arg:"user" help:"add a Signed-off-by line to the message"`
	Content
	Commits []plan.CommitPart `json:"commits" arg:"limits" help:"several commits in order, instead of message and paths"`
}

// Overridden implements [ops.Overriding].
func (a Args) Overridden() []string {
	if len(a.Commits) > 0 {
		return []string{"message", "paths", "staged"}
	}
	return a.Content.Overridden()
}

// Messages implements [ops.WithMessages].
func (a *Args) Messages() (messages []*string) {
	if len(a.Commits) == 0 {
		return []*string{&a.Message}
	}
	a.Commits = slices.Clone(a.Commits) // the request that they came from keeps its own
	for i := range a.Commits {
		messages = append(messages, &a.Commits[i].Message)
	}
	return messages
}

func prepareCommit(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	if len(args.Commits) > 1 {
		return prepareSeries(ctx, s, args)
	}
	if len(args.Commits) == 1 {
		args = args.only(args.Commits[0])
	}
	text, err := signedOff(ctx, s, args.Message, args.SignOff)
	if err != nil {
		return nil, err
	}
	return prepareOne(ctx, s, text, args.Content)
}

// only returns the arguments for one commit of a series.
func (a Args) only(part plan.CommitPart) Args {
	return Args{Message: part.Message, SignOff: a.SignOff, Content: Content{Paths: part.Paths, Lines: a.Lines}}
}

// signedOff leaves a blank message blank.
func signedOff(ctx context.Context, s *state.State, text string, isWanted bool) (string, error) {
	if !isWanted || isBlank(text) {
		return text, nil
	}
	return s.Repo.SignedOff(ctx, strings.TrimRight(text, "\n")+"\n")
}

func prepareSeries(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	var steps []plan.Request
	for _, part := range args.Commits {
		steps = append(steps, ops.NewRequest(commitAction, args.only(part)))
	}
	p, err := ops.Compose(ctx, s, steps...)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleCommitSeries.With("count", len(steps), "branch", s.BranchName())
	return p, nil
}

func prepareOne(ctx context.Context, s *state.State, text string, content Content) (*ops.Prepared, error) {
	if err := s.CheckResolved(); err != nil {
		return nil, err
	}
	if isBlank(text) {
		return nil, ErrNoMessage
	}
	// A merge can be complete with no file changed.
	if content.isEmpty() && s.Stop.Operation != git.Merging {
		return nil, ErrNoFiles
	}
	commit, err := content.commit(ctx, s, text)
	if err != nil {
		return nil, err
	}
	tree, err := s.TreeToCommit(ctx, commit.Selection)
	if err != nil {
		return nil, err
	}
	if tree == s.TreeID && len(s.MergeHeads) == 0 {
		return nil, ErrNothingToCommit
	}
	parents := append([]git.Hash{s.Head.Commit}, s.MergeHeads...)
	tip, err := s.Scratch.CommitTree(tree, commit.Message, parents...)
	if err != nil {
		return nil, err
	}

	p, err := ops.BeginMove(ctx, s, tip)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleCommit.With("subject", predict.SubjectOf(text))
	p.Preview.Commit = content.describe()
	if err := addCommit(ctx, s, p, commit); err != nil {
		return nil, err
	}
	if !s.AwaitsCommit() {
		return p, nil
	}
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.EndStop()
		return nil
	})
	return p, p.ThenBringBack(ctx, s.Pending.SetAside)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
