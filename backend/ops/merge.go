package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

// Reasons to refuse a merge or a rebase.
const (
	ErrUpToDate  fault.Code = "up_to_date"
	ErrUnrelated fault.Code = "unrelated_histories"
)

const (
	titleMerge       message.Key = "title.merge"
	titleFastForward message.Key = "title.fast_forward"
)

// Merge joins another commit's history to the current branch.
type Merge struct {
	With git.Revision
}

// Prepare implements [Operation].
func (op Merge) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	other, base, err := site.resolveRelative(ctx, op.With)
	if err != nil {
		return nil, err
	}
	config, err := site.Repo.Config(ctx, `^merge\.ff$`)
	switch {
	case err != nil:
		return nil, err
	case base == other.ID:
		return nil, ErrUpToDate.With("branch", site.branchName(), "other", other.name())
	case base == site.Head.Commit && !config.IsOff("merge.ff"):
		return site.prepareFastForward(ctx, other)
	}
	if err := site.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}

	merged, err := site.scratch.MergeCommits(ctx, site.Head.Commit, other.ID)
	if err != nil {
		return nil, err
	}
	text, r := site.mergeMessage(other), site.startReplay(site.Head.Commit, site.TreeID)
	// With merge.log, git adds to the message.
	merge := draft{parents: []git.Hash{site.Head.Commit, other.ID}, message: text, isComposed: true}
	if err := r.commit(ctx, merged, merge, git.Commit{Subject: text}); err != nil {
		return nil, err
	}

	p := site.begin()
	p.Preview.Title, p.Preview.Target = titleMerge.With("other", other.name(), "branch", site.branchName()), other.ID
	p.Scope.Refs = []git.RefName{site.Head.Ref()}
	r.describe(&p.Preview)
	if p.Preview.Added, err = site.scratch.Count(ctx, git.Between(site.Head.Commit, r.tip)); err != nil {
		return nil, err
	}
	before := site.sideBySide(other.ID, base)
	after := picture{head: git.Head{Branch: site.Head.Branch, Commit: r.tip}, base: base, fates: r.fates, bands: []band{
		{git.Range{Include: []git.Hash{r.tip}, Exclude: []git.Hash{site.Head.Commit, other.ID}}, plan.Added},
		before.bands[0], {before.bands[1].span, plan.Added},
	}}
	if err := site.draw(ctx, &p.Preview, before, after); err != nil {
		return nil, err
	}
	// Git would stash other edits, and if it failed, put them back with other bytes.
	return p, site.travel(ctx, p, r.journey(write.Merge(site.Head.Branch, other.ID, text), nothingEdited))
}

// resolveRelative also returns the newest commit that it shares with HEAD.
func (s *Site) resolveRelative(ctx context.Context, rev git.Revision) (target, git.Hash, error) {
	other, err := s.resolveForMove(ctx, rev)
	if err != nil {
		return other, "", err
	}
	base, err := s.Repo.MergeBase(ctx, s.Head.Commit, other.ID)
	if err == nil && base == "" {
		err = ErrUnrelated.With("branch", s.branchName(), "other", other.name())
	}
	return other, base, err
}

// sideBySide pictures the current branch's own commits, and then the other's.
func (s *Site) sideBySide(other, base git.Hash) picture {
	return picture{head: s.Head, base: base, bands: []band{{span: git.Between(other, s.Head.Commit)}, {span: git.Between(s.Head.Commit, other)}}}
}

func (s *Site) prepareFastForward(ctx context.Context, other target) (*Prepared, error) {
	title := titleFastForward.With("branch", s.branchName(), "other", other.name())
	return s.prepareJump(ctx, other, title, write.Merge(s.Head.Branch, other.ID, ""), anyState)
}

// prepareJump moves the current branch straight to a commit, keeping uncommitted work.
func (s *Site) prepareJump(ctx context.Context, to target, title message.Message, command write.Command, needs cleanliness) (*Prepared, error) {
	p, err := s.beginMove(ctx, to.ID)
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Preview.Target = title, to.ID
	j, err := s.directly(ctx, command, to.ID)
	if err != nil {
		return nil, err
	}
	j.needs = needs
	return p, s.travel(ctx, p, j)
}

// mergeMessage is the one that git would write, had it been given a name rather
// than an id.
func (s *Site) mergeMessage(other target) string {
	kinds := map[git.RefKind]string{git.Branch: "branch", git.RemoteBranch: "remote-tracking branch", git.Tag: "tag"}
	text := fmt.Sprintf("Merge %s '%s'", cmp.Or(kinds[other.ref.Kind()], "commit"), other.name())
	if slices.Contains([]string{"main", "master"}, s.branchName()) {
		return text
	}
	return text + " into " + s.branchName()
}
