package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/plan"
)

// rewriter predicts a rewrite, and writes git's list for it. A group is a commit and
// those that join it.
type rewriter struct {
	*replay
	base git.Hash
	// waiting are the commits that no step has taken yet.
	waiting map[git.Hash]git.Commit
	todo    []string
	dropped map[git.Hash]plan.Fate
	stopsAt git.Hash
	// carriers are empty commits that bring a new message to `fixup -C`. So git opens
	// no editor, and the message outlasts a stop and a restart.
	carriers []git.Hash
	group    group
}

type group struct {
	first              git.Commit
	parent, parentTree git.Hash
	// text is its message, and isReworded whether git must be given that.
	text       string
	isReworded bool
	// isTyped is set once the user's own message has taken the place of joined ones.
	isTyped bool
}

func (s *Site) startRewrite(ctx context.Context, steps []plan.Step) (*rewriter, error) {
	if len(steps) == 0 || len(steps) > maxRewritten+1 {
		return nil, ErrRewriteLong.With("limit", maxRewritten)
	}
	commits, err := s.scratch.Log(ctx, git.LogRequest{From: s.Head.Commit, Limit: len(steps)})
	if err != nil || len(commits) < len(steps) {
		return nil, cmp.Or[error](err, ErrStepsOutdated)
	}
	r := &rewriter{
		replay: s.startReplay(s.Head.Commit, s.TreeID), base: commits[len(commits)-1].FirstParent(),
		waiting: map[git.Hash]git.Commit{}, dropped: map[git.Hash]plan.Fate{},
	}
	for _, commit := range commits {
		if r.waiting[commit.ID] = commit; len(commit.Parents) > 1 {
			return nil, ErrRewriteMerge.With("subject", commit.Subject)
		}
	}
	tree, err := s.scratch.TreeOf(ctx, r.base)
	if err != nil {
		return nil, err
	}
	return r, r.goTo(ctx, git.Commit{ID: r.base, Tree: tree})
}

func (r *rewriter) take(ctx context.Context, step plan.Step) error {
	commit, isWaiting := r.waiting[step.Commit]
	if !isWaiting {
		return ErrStepsOutdated
	}
	delete(r.waiting, step.Commit)
	verb := plan.Fixup
	switch step.Verb {
	case plan.Drop:
		r.todo, r.dropped[commit.ID] = append(r.todo, "drop "+string(commit.ID)), plan.Dropped
		return nil
	case plan.Pick, plan.Reword:
		if err := r.endGroup(); err != nil {
			return err
		}
		verb, r.group = plan.Pick, group{first: commit, parent: r.tip, parentTree: r.tree, text: commit.Message()}
	case plan.Squash, plan.Fixup:
		if r.group.first.ID == "" {
			return ErrNothingToJoin.With("subject", commit.Subject)
		}
	default:
		return ErrStepsOutdated
	}
	r.todo = append(r.todo, string(verb)+" "+string(commit.ID))
	if err := r.group.takeMessage(ctx, r.site.Repo, step); err != nil {
		return err
	}
	if verb == plan.Pick && commit.FirstParent() == r.tip && !r.group.isReworded {
		return r.goTo(ctx, commit) // git keeps it as it is
	}
	return r.apply(ctx, commit, verb == plan.Fixup)
}

func (g *group) takeMessage(ctx context.Context, repo *git.Repository, step plan.Step) (err error) {
	typed := strings.TrimSpace(step.Message)
	switch {
	case typed != "":
		g.text, g.isReworded, g.isTyped = typed, true, true
	case step.Verb == plan.Reword:
		return ErrNoMessage
	case step.Verb == plan.Squash && !g.isTyped:
		if !g.isReworded {
			g.text, err = repo.RawMessage(ctx, g.first.ID)
		}
		added, addedErr := repo.RawMessage(ctx, step.Commit)
		g.text, g.isReworded, err = g.text+"\n\n"+added, true, cmp.Or(err, addedErr)
	}
	return err
}

// apply makes the group's commit again, with one more change in it.
func (r *rewriter) apply(ctx context.Context, commit git.Commit, joins bool) error {
	from, err := r.site.scratch.TreeOf(ctx, commit.FirstParent())
	if err != nil {
		return err
	}
	merged, err := r.site.scratch.MergeTrees(ctx, from, r.tree, commit.Tree)
	if err != nil {
		return err
	}
	if joins && merged.Tree != r.tree && merged.Tree == r.group.parentTree && r.conflicts == nil {
		return ErrCancelsOut.With("subject", commit.Subject) // git would stop, and refuse to go on
	}
	fate := r.fates[r.tip]
	r.tip = r.group.parent
	if err = r.commit(ctx, merged, r.group.text); joins && fate != "" {
		r.fates[r.tip] = fate
	}
	if r.conflicts != nil && r.stopsAt == "" {
		r.stopsAt, r.stoppedAt = commit.ID, commit.Subject
	}
	return err
}

func (r *rewriter) endGroup() error {
	if !r.group.isReworded {
		return nil
	}
	// Git drops a first line that starts with "amend!", so the user's own never is one.
	carrier, err := r.site.scratch.CommitTree(r.group.first.Tree, "amend! message\n\n"+r.group.text, r.group.first.ID)
	r.todo, r.carriers = append(r.todo, "fixup -C "+string(carrier)), append(r.carriers, carrier)
	return err
}
