package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

// Reasons to refuse a rewrite.
const (
	ErrNotOnBranch   fault.Code = "rewrite_not_on_branch"
	ErrRewriteMerge  fault.Code = "rewrite_merge"
	ErrRewriteLong   fault.Code = "rewrite_too_long"
	ErrStepsOutdated fault.Code = "rewrite_outdated"
	ErrNothingToJoin fault.Code = "rewrite_nothing_to_join"
	ErrCancelsOut    fault.Code = "rewrite_cancels_out"
	ErrDropsAll      fault.Code = "rewrite_drops_all"
)

const titleRewrite message.Key = "title.rewrite"

// maxRewritten keeps the list within what Windows allows in the environment.
const maxRewritten = 400

// Rewritable lists the commits from oldest up to head, the oldest first.
func Rewritable(ctx context.Context, repo *git.Repository, oldest git.Commit, head git.Hash) ([]git.Commit, error) {
	commits, err := repo.Log(ctx, git.LogRequest{From: head, Not: oldest.FirstParent(), Limit: maxRewritten + 1})
	if err != nil {
		return nil, err
	}
	slices.Reverse(commits)
	switch merge := slices.IndexFunc(commits, func(commit git.Commit) bool { return len(commit.Parents) > 1 }); {
	case merge >= 0:
		return nil, ErrRewriteMerge.With("subject", commits[merge].Subject)
	case len(commits) > maxRewritten:
		return nil, ErrRewriteLong.With("limit", maxRewritten)
	case len(commits) == 0 || commits[0].ID != oldest.ID:
		return nil, ErrNotOnBranch.With("subject", oldest.Subject)
	}
	return commits, nil
}

// Rewrite reorders, joins, rewords and drops the newest commits of the current branch.
type Rewrite struct {
	// Steps has one for each of those commits.
	Steps []plan.Step
}

// Prepare implements [Operation].
func (op Rewrite) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := cmp.Or(site.checkIdle(), site.Repo.CheckIdentity(ctx)); err != nil {
		return nil, err
	}
	return site.rewriting(ctx, op.Steps, site)
}

// rewriting describes the result as a change from the site shown, which is another
// if the last step's commit is yet to be made.
func (s *Site) rewriting(ctx context.Context, steps []plan.Step, shown *Site) (*Prepared, error) {
	r, err := s.startRewrite(ctx, steps)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		if err := r.take(ctx, step); err != nil {
			return nil, err
		}
	}
	switch err := r.endGroup(); {
	case err != nil:
		return nil, err
	case r.tip == "":
		return nil, ErrDropsAll
	case r.tip == s.Head.Commit:
		return nil, ErrNothingToDo
	}
	p := shown.begin()
	p.Preview.Title, p.Scope.Refs, p.also = titleRewrite.With("branch", s.branchName()), []git.RefName{s.Head.Ref()}, r.todo
	r.describe(&p.Preview)
	replaced := git.Between(r.tip, shown.Head.Commit)
	count, err := s.noteWhetherPushed(ctx, &p.Preview, replaced, noteRewrittenLocal, noteRewrittenPushed)
	if err != nil {
		return nil, err
	}
	p.Preview.Dropped, p.Preview.Rewritten, p.Preview.StopsAt = len(r.dropped), count-len(r.dropped), r.stopsAt
	kept, err := s.scratch.MergeBase(ctx, r.tip, shown.Head.Commit)
	if err != nil {
		return nil, err
	}
	err = s.draw(ctx, &p.Preview, picture{head: shown.Head, base: kept, bands: []band{{span: replaced}}, fates: r.dropped}, picture{
		head: s.finalHead(r.tip), base: kept, bands: []band{{git.Between(kept, r.tip), plan.Rewritten}}, fates: r.fates,
	})
	if err := cmp.Or(err, s.travel(ctx, p, r.journey(write.Rewrite(r.base, r.todo), nothingEdited))); err != nil {
		return nil, err
	}
	p.Preview.Commands = append(p.Preview.Commands, "# "+strings.Join(r.todo, "\n# "))
	p.Run = inOrder(func(ctx context.Context, w *write.Writer) error { return s.importObjects(ctx, w, r.carriers...) }, p.Run)
	return p, nil
}
