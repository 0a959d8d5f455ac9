package ops

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const titleAmend message.Key = "title.amend"

// Amend replaces the last commit with one that also has the chosen files.
type Amend struct {
	// The message is the commit's own, byte for byte, if it is empty.
	plan.CommitPart
	Content
}

// Prepare implements [Operation].
func (op Amend) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	last, err := site.lastCommit(ctx)
	if err != nil {
		return nil, err
	}
	step, err := op.step(ctx, site, last)
	if err != nil {
		return nil, err
	}
	steps := []write.Commit{step}
	tree, err := treeAfter(ctx, site.scratch, steps)
	if err != nil {
		return nil, err
	}
	tip, err := site.scratch.CommitTree(tree, step.Message, last.Parents...)
	if err != nil {
		return nil, err
	}

	p := site.begin()
	p.Preview.Title, p.Preview.ResultTree = titleAmend.With("subject", last.Subject), tree
	replaced := git.Between(tip, last.ID)
	if p.Preview.Rewritten, err = site.noteWhetherPushed(ctx, &p.Preview, replaced, noteRewrittenLocal, noteRewrittenPushed); err != nil {
		return nil, err
	}
	err = site.draw(ctx, &p.Preview, picture{head: site.Head, base: last.FirstParent(), bands: []band{{span: replaced}}}, picture{
		head: site.finalHead(tip), base: last.FirstParent(), bands: []band{{git.Between(last.ID, tip), plan.Rewritten}},
	})
	return p, cmp.Or(err, site.committing(ctx, p, steps, tip))
}

func (op Amend) step(ctx context.Context, site *Site, last git.Commit) (write.Commit, error) {
	steps, err := site.commitSteps(ctx, []plan.CommitPart{op.CommitPart}, op.Content, true)
	if err != nil {
		return write.Commit{}, err
	}
	step := steps[0]
	step.Amend = true
	if !isBlank(op.Message) {
		return step, nil
	}
	if step.Message, err = site.Repo.RawMessage(ctx, last.ID); err != nil {
		return step, err
	}
	step.KeptEncoding, err = site.Repo.MessageEncoding(ctx, last.ID)
	return step, err
}

// lastCommit refuses if it cannot be replaced now. A rebase that has paused for
// an edit allows it.
func (s *Site) lastCommit(ctx context.Context) (git.Commit, error) {
	switch {
	case s.Head.Commit == "":
		return git.Commit{}, ErrNoCommits
	case s.awaitsCommit():
		return git.Commit{}, recovery.ErrBusy.With("operation", s.Stop.Operation)
	}
	commit, err := s.Repo.Commit(ctx, git.Revision(s.Head.Commit))
	return commit, cmp.Or(s.checkResolved(), err)
}
