package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	titleRebase message.Key = "title.rebase"

	noteRewrittenLocal  message.Key = "note.rewritten_local"
	noteRewrittenPushed message.Key = "note.rewritten_pushed"
	noteAlreadyThere    message.Key = "note.already_there"
	noteFlattened       message.Key = "note.flattened"
	noteMergeEditsLost  message.Key = "note.merge_edits_lost"
)

// Rebase replays the current branch's own commits on another commit.
type Rebase struct {
	Onto git.Revision
}

// Prepare implements [Operation].
func (op Rebase) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	onto, base, err := site.resolveRelative(ctx, op.Onto)
	if err != nil {
		return nil, err
	}
	own := git.Between(onto.ID, site.Head.Commit)
	merges, err := site.Repo.Walk(ctx, git.WalkRequest{Range: own, Limit: -1, OnlyMerges: true})
	switch {
	case err != nil:
		return nil, err
	case base == onto.ID && len(merges) == 0:
		return nil, ErrUpToDate.With("branch", site.branchName(), "other", onto.name())
	case base == site.Head.Commit:
		return site.prepareFastForward(ctx, onto)
	}
	if err := site.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	r, err := site.replayOnto(ctx, onto.Commit)
	if err != nil {
		return nil, err
	}

	p := site.begin()
	p.Preview.Title, p.Preview.Target = titleRebase.With("branch", site.branchName(), "other", onto.name()), onto.ID
	p.Scope.Refs = []git.RefName{site.Head.Ref()}
	r.describe(&p.Preview)
	replaced, err := site.noteWhetherPushed(ctx, &p.Preview, git.Between(r.tip, site.Head.Commit), noteRewrittenLocal, noteRewrittenPushed)
	if err != nil {
		return nil, err
	}
	p.Preview.Rewritten = len(r.drafts)
	p.Preview.Dropped = replaced - len(r.drafts)
	if redundant := p.Preview.Dropped - len(merges); redundant > 0 {
		p.Preview.Note(noteAlreadyThere.With("count", redundant, "other", onto.name()))
	}
	if err := site.noteMerges(ctx, &p.Preview, merges); err != nil {
		return nil, err
	}

	before := site.sideBySide(onto.ID, base)
	after := picture{
		head: git.Head{Branch: site.Head.Branch, Commit: r.tip}, base: base, fates: r.fates,
		bands: []band{{git.Between(onto.ID, r.tip), plan.Rewritten}, before.bands[1]},
	}
	if err := site.draw(ctx, &p.Preview, before, after); err != nil {
		return nil, err
	}
	return p, site.travel(ctx, p, r.journey(write.Rebase(onto.ID), nothingEdited))
}

func (s *Site) replayOnto(ctx context.Context, onto git.Commit) (*replay, error) {
	commits, err := s.Repo.CommitsToRebase(ctx, onto.ID, s.Head.Commit)
	if err != nil {
		return nil, err
	}
	r := s.startReplay(s.Head.Commit, s.TreeID)
	if err := r.goTo(ctx, onto); err != nil {
		return nil, err
	}
	todo := make(git.Todo, len(commits))
	for i, commit := range commits {
		todo[i] = git.Instruction{Verb: git.VerbPick, Commit: git.Revision(commit.ID)}
	}
	return r, r.rebasing(git.DropEmptied, commits...).follow(ctx, todo)
}

// noteMerges warns of edits that were made inside a merge, since a rebase leaves
// merges out.
func (s *Site) noteMerges(ctx context.Context, preview *plan.Preview, merges []git.Node) error {
	if len(merges) > 0 {
		preview.Note(noteFlattened.With("count", len(merges)))
	}
	for _, node := range merges {
		commit, err := s.Repo.Commit(ctx, git.Revision(node.ID))
		if err != nil {
			return err
		}
		again := commit.FirstParent()
		for _, parent := range commit.Parents[1:] {
			merged, err := s.scratch.MergeCommits(ctx, again, parent)
			if err != nil {
				return err
			}
			if again, err = s.scratch.CommitTree(merged.Tree, "again", again, parent); err != nil {
				return err
			}
		}
		edits, err := s.scratch.ChangedEntries(ctx, again, commit.ID)
		if err != nil {
			return err
		}
		if len(edits) > 0 {
			preview.Warn(about(noteMergeEditsLost, edits.Paths(), "subject", commit.Subject))
		}
	}
	return nil
}
