package commit

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const titleAmend message.Key = "title.amend"

// AmendArgs are those of [PrepareAmend].
type AmendArgs struct {
	Message string `json:"message" help:"the new message; with none, the commit keeps its own"`
	SignOff bool   `json:"signOff" arg:"user" help:"add a Signed-off-by line to the message"`
	Content
}

// Messages implements [ops.WithMessages].
func (a *AmendArgs) Messages() []*string {
	if isBlank(a.Message) {
		return nil
	}
	return []*string{&a.Message}
}

// PrepareAmend replaces the last commit with one that also has the chosen files.
func PrepareAmend(ctx context.Context, s *state.State, args AmendArgs) (*ops.Prepared, error) {
	last, err := lastCommit(ctx, s)
	if err != nil {
		return nil, err
	}
	commit, err := amending(ctx, s, args, last)
	if err != nil {
		return nil, err
	}
	tree, err := s.TreeToCommit(ctx, commit.Selection)
	if err != nil {
		return nil, err
	}
	tip, err := s.Scratch.CommitTree(tree, commit.Message, last.Parents...)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Head.Commit = tip
	p.Forecast.Head = tip
	p.Preview.Title = titleAmend.With("subject", last.Subject)
	p.Preview.ResultTree = tree
	p.Preview.Commit = args.describe()
	p.Preview.Commit.Amends = true
	replaced := git.Between(tip, last.ID)
	if p.Preview.Rewritten, err = describe.Rewritten(ctx, s, &p.Preview, replaced); err != nil {
		return nil, err
	}
	before := describe.Graph{Head: s.Head, Base: last.FirstParent(), Bands: []describe.Band{{Commits: replaced}}}
	after := describe.Graph{
		Head:  s.FinalHead(tip),
		Base:  last.FirstParent(),
		Bands: []describe.Band{{Commits: git.Between(last.ID, tip), Fate: plan.Rewritten}},
	}
	if err := describe.Graphs(ctx, s, &p.Preview, before, after); err != nil {
		return nil, err
	}
	return p, addCommit(ctx, s, p, commit)
}

func amending(ctx context.Context, s *state.State, args AmendArgs, last git.Commit) (_ write.Commit, err error) {
	if args.SignOff && isBlank(args.Message) {
		if args.Message, err = s.Scratch.RawMessage(ctx, last.ID); err != nil {
			return write.Commit{}, err
		}
	}
	if args.Message, err = signedOff(ctx, s, args.Message, args.SignOff); err != nil {
		return write.Commit{}, err
	}
	commit, err := args.commit(ctx, s, args.Message)
	if err != nil {
		return write.Commit{}, err
	}
	commit.Amend = true
	if !isBlank(args.Message) {
		return commit, nil
	}
	// The message stays, byte for byte.
	if commit.Message, err = s.Scratch.RawMessage(ctx, last.ID); err != nil {
		return write.Commit{}, err
	}
	commit.KeptEncoding, err = s.Scratch.MessageEncoding(ctx, last.ID)
	return commit, err
}

// lastCommit refuses if that cannot be replaced now. A rebase that has paused for
// an edit allows it.
func lastCommit(ctx context.Context, s *state.State) (git.Commit, error) {
	switch {
	case s.Head.Commit == "":
		return git.Commit{}, state.ErrNoCommits
	case s.AwaitsCommit():
		return git.Commit{}, recovery.ErrBusy.With("operation", s.Stop.Operation)
	}
	if err := s.CheckResolved(); err != nil {
		return git.Commit{}, err
	}
	return s.Scratch.Commit(ctx, git.Revision(s.Head.Commit))
}
