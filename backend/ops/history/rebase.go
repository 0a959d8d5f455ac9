package history

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const (
	titleRebase message.Key = "title.rebase"

	noteAlreadyThere   message.Key = "note.already_there"
	noteFlattened      message.Key = "note.flattened"
	noteMergeEditsLost message.Key = "note.merge_edits_lost"
)

// Rebase replays the current branch's own commits on another commit.
var Rebase = ops.Declare(ops.Declaration{Action: "rebase", ForAgents: true, InPlans: true}, onTarget(prepareRebaseAlone))

func prepareRebaseAlone(ctx context.Context, s *state.State, onto state.Target) (*ops.Prepared, error) {
	p, err := PrepareRebase(ctx, s, onto)
	if err != nil || p.Preview.Rewritten == 0 {
		return p, err
	}
	return p, warnOfStack(ctx, s, p, git.Between(p.Head.Commit, s.Head.Commit))
}

// PrepareRebase rebases the current branch, which must be idle.
func PrepareRebase(ctx context.Context, s *state.State, onto state.Target) (*ops.Prepared, error) {
	base, err := mergeBase(ctx, s, onto)
	if err != nil {
		return nil, err
	}
	merges, err := mergesIn(ctx, s, git.Between(onto.ID, s.Head.Commit))
	switch {
	case err != nil:
		return nil, err
	case base == onto.ID && len(merges) == 0:
		return nil, ErrUpToDate.With("branch", s.BranchName(), "other", onto.Name())
	case base == s.Head.Commit:
		return PrepareFastForward(ctx, s, onto)
	}
	return rebasing{from: onto.ID, onto: onto, base: base, merges: merges}.prepare(ctx, s)
}

func mergesIn(ctx context.Context, s *state.State, commits git.Range) ([]git.Node, error) {
	return s.Scratch.Walk(ctx, git.WalkRequest{Range: commits, Limit: -1, OnlyMerges: true})
}

// rebasing replays the current branch's commits that from lacks.
type rebasing struct {
	from git.Hash
	onto state.Target
	// base is what the branch shares with onto, and merges are among the commits.
	base   git.Hash
	merges []git.Node
}

func (r rebasing) prepare(ctx context.Context, s *state.State) (*ops.Prepared, error) {
	onto := r.onto
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	replay, err := replayOnto(ctx, s, r.from, onto.Commit)
	if err != nil {
		return nil, err
	}

	p := beginReplay(s, replay)
	p.Preview.Title = titleRebase.With("branch", s.BranchName(), "other", onto.Name())
	p.Preview.Target = onto.ID
	leaving := git.Range{Include: []git.Hash{s.Head.Commit}, Exclude: []git.Hash{replay.Tip, r.from}}
	replaced, err := describe.Rewritten(ctx, s, &p.Preview, leaving)
	if err != nil {
		return nil, err
	}
	p.Preview.Rewritten = replay.Made()
	p.Preview.Dropped = replaced - replay.Made()
	if redundant := p.Preview.Dropped - len(r.merges); redundant > 0 {
		p.Preview.Note(noteAlreadyThere.With("count", redundant, "other", onto.Name()))
	}
	if err := describeMerges(ctx, s.Scratch, &p.Preview, r.merges); err != nil {
		return nil, err
	}

	before := sideBySide(s, onto.ID, r.base)
	after := describe.Graph{Head: p.Head, Base: r.base, Fates: replay.Fates, Bands: []describe.Band{
		{Commits: git.Between(onto.ID, replay.Tip), Fate: plan.Rewritten},
		before.Bands[1],
	}}
	if err := describe.Graphs(ctx, s, &p.Preview, before, after); err != nil {
		return nil, err
	}
	return p, p.AddTransition(ctx, ops.Replaying(s, replay, write.RebaseFrom(r.from, onto.ID), setaside.NothingEdited))
}

func replayOnto(ctx context.Context, s *state.State, from git.Hash, onto git.Commit) (*predict.Replay, error) {
	commits, err := s.Scratch.CommitsToRebase(ctx, from, s.Head.Commit)
	if err != nil {
		return nil, err
	}
	replay := predict.NewReplay(s.Scratch, s.Head.Commit, s.TreeID)
	if err := replay.CheckOut(ctx, onto); err != nil {
		return nil, err
	}
	todo := make(git.Todo, len(commits))
	for i, commit := range commits {
		todo[i] = git.Instruction{Verb: git.VerbPick, Commit: git.Revision(commit.ID)}
	}
	sequencer := predict.Sequencer{Replay: replay, WhenEmptied: git.DropEmptied, FastForwards: true}
	return replay, sequencer.Follow(ctx, todo, commits...)
}

// describeMerges warns of edits that were made inside a merge, since a rebase leaves
// merges out.
func describeMerges(ctx context.Context, scratch *git.Scratch, preview *plan.Preview, merges []git.Node) error {
	if len(merges) > 0 {
		preview.Note(noteFlattened.With("count", len(merges)))
	}
	for _, node := range merges {
		commit, err := scratch.Commit(ctx, git.Revision(node.ID))
		if err != nil {
			return err
		}
		again := commit.FirstParent()
		for _, parent := range commit.Parents[1:] {
			merged, err := scratch.MergeCommits(ctx, again, parent)
			if err != nil {
				return err
			}
			if again, err = scratch.CommitTree(merged.Tree, "again", again, parent); err != nil {
				return err
			}
		}
		edits, err := scratch.ChangedEntries(ctx, again, commit.ID)
		if err != nil {
			return err
		}
		if len(edits) > 0 {
			preview.Warn(pathlist.Sentence(noteMergeEditsLost, edits.Paths(), "subject", commit.Subject))
		}
	}
	return nil
}
