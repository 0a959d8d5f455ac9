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
	p, err := site.rewriting(ctx, op.Steps, site)
	if err != nil {
		return nil, err
	}
	asPreviewed := p.Run
	p.Run = func(ctx context.Context, w *write.Writer) error {
		checked, err := checkMessages(ctx, w, op.Steps)
		if err != nil {
			return err
		}
		if slices.Equal(checked, op.Steps) {
			return asPreviewed(ctx, w)
		}
		amended, err := site.rewriting(ctx, checked, site)
		if err != nil {
			return err
		}
		return amended.Run(ctx, w)
	}
	return p, nil
}

// checkMessages puts each new message before the commit-msg hook, as a reword in a
// terminal does. It returns the steps with whatever the hook has changed.
func checkMessages(ctx context.Context, w *write.Writer, steps []plan.Step) ([]plan.Step, error) {
	steps = slices.Clone(steps)
	for i, step := range steps {
		typed := strings.TrimSpace(step.Message)
		if typed == "" || step.Verb == plan.Drop {
			continue
		}
		checked, err := w.CheckMessage(ctx, typed)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(checked) != typed {
			steps[i].Message = checked
		}
	}
	return steps, nil
}

// rewriting describes the result as a change from the site shown, which is another
// if the last step's commit is yet to be made.
func (s *Site) rewriting(ctx context.Context, steps []plan.Step, shown *Site) (*Prepared, error) {
	commits, err := s.commitsOf(ctx, steps)
	if err != nil {
		return nil, err
	}
	todo, err := s.todoOf(ctx, steps, commits)
	if err != nil {
		return nil, err
	}
	base := commits[len(commits)-1].FirstParent()
	r, err := s.predictRewrite(ctx, base, todo, commits)
	if err != nil {
		return nil, err
	}

	p := shown.begin()
	p.Preview.Title = titleRewrite.With("branch", s.branchName())
	p.Scope.Refs = []git.RefName{s.Head.Ref()}
	p.also = todo
	if err := s.describeRewrite(ctx, &p.Preview, r, steps, shown.Head); err != nil {
		return nil, err
	}
	j := r.journey(write.Rewrite(base, todo), nothingEdited)
	j.run = s.handingOverMessage(j.run)
	if err := s.travel(ctx, p, j); err != nil {
		return nil, err
	}
	p.Preview.Commands = append(p.Preview.Commands, asComment(todo))
	p.Run = inOrder(s.importingCarriers(todo), p.Run)
	return p, nil
}

// commitsOf reads the newest commits, the newest first. The steps must name each of them once.
func (s *Site) commitsOf(ctx context.Context, steps []plan.Step) ([]git.Commit, error) {
	if len(steps) == 0 || len(steps) > maxRewritten+1 {
		return nil, ErrRewriteLong.With("limit", maxRewritten)
	}
	commits, err := s.scratch.Log(ctx, git.LogRequest{From: s.Head.Commit, Limit: len(steps)})
	if err != nil {
		return nil, err
	}
	if len(commits) < len(steps) {
		return nil, ErrStepsOutdated
	}
	for _, commit := range commits {
		if len(commit.Parents) > 1 {
			return nil, ErrRewriteMerge.With("subject", commit.Subject)
		}
		if !slices.ContainsFunc(steps, func(step plan.Step) bool { return step.Commit == commit.ID }) {
			return nil, ErrStepsOutdated
		}
	}
	return commits, nil
}

// todoVerbs has git's verb for each step. A new message is given apart from the pick.
var todoVerbs = map[plan.Verb]git.Verb{
	plan.Pick:   git.VerbPick,
	plan.Reword: git.VerbPick,
	plan.Squash: git.VerbSquash,
	plan.Fixup:  git.VerbFixup,
	plan.Drop:   git.VerbDrop,
}

func (s *Site) todoOf(ctx context.Context, steps []plan.Step, commits []git.Commit) (git.Todo, error) {
	list := todoList{site: s}
	for _, step := range steps {
		verb, typed := todoVerbs[step.Verb], strings.TrimSpace(step.Message)
		switch {
		case verb == "":
			return nil, ErrStepsOutdated
		case step.Verb == plan.Reword && typed == "":
			return nil, ErrNoMessage
		case verb.Joins() && !list.isOpen():
			i := slices.IndexFunc(commits, func(commit git.Commit) bool { return commit.ID == step.Commit })
			return nil, ErrNothingToJoin.With("subject", commits[i].Subject)
		}
		if err := list.add(ctx, git.Instruction{Verb: verb, Commit: git.Revision(step.Commit)}); err != nil {
			return nil, err
		}
		if typed != "" && verb != git.VerbDrop {
			list.reword(typed)
		}
	}
	return list.end()
}

func (s *Site) predictRewrite(ctx context.Context, base git.Hash, todo git.Todo, commits []git.Commit) (*replay, error) {
	r := s.startReplay(s.Head.Commit, s.TreeID)
	tree, err := s.scratch.TreeOf(ctx, base)
	if err != nil {
		return nil, err
	}
	if err := r.goTo(ctx, git.Commit{ID: base, Tree: tree}); err != nil {
		return nil, err
	}
	switch err := r.rebasing(git.KeepEmptied, commits...).follow(ctx, todo); {
	case err != nil:
		return nil, err
	case r.halt != nil && r.halt.pause == notePausesCancelsOut:
		return nil, ErrCancelsOut.With("subject", r.halt.subject)
	case r.tip == "":
		return nil, ErrDropsAll
	case r.tip == s.Head.Commit:
		return nil, ErrNothingToDo
	}
	return r, nil
}

func (s *Site) describeRewrite(ctx context.Context, preview *plan.Preview, r *replay, steps []plan.Step, head git.Head) error {
	r.describe(preview)
	if r.halt != nil {
		preview.StopsAt = r.halt.at
	}
	dropped := map[git.Hash]plan.Fate{}
	for _, step := range steps {
		if step.Verb == plan.Drop {
			dropped[step.Commit] = plan.Dropped
		}
	}
	replaced := git.Between(r.tip, head.Commit)
	count, err := s.noteWhetherPushed(ctx, preview, replaced, noteRewrittenLocal, noteRewrittenPushed)
	if err != nil {
		return err
	}
	preview.Dropped = len(dropped)
	preview.Rewritten = count - len(dropped)

	kept, err := s.scratch.MergeBase(ctx, r.tip, head.Commit)
	if err != nil {
		return err
	}
	before := picture{head: head, base: kept, bands: []band{{span: replaced}}, fates: dropped}
	after := picture{head: s.finalHead(r.tip), base: kept, bands: []band{{git.Between(kept, r.tip), plan.Rewritten}}, fates: r.fates}
	return s.draw(ctx, preview, before, after)
}
