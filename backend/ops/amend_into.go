package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const titleAmendInto message.Key = "title.amend_into"

// AmendInto puts chosen changes into an earlier commit of the current branch. It
// commits them, hooks and all, and then rewrites; so an abort leaves them committed.
type AmendInto struct {
	Commit git.Revision
	Paths  []git.Path
	Content
}

// Prepare implements [Operation].
func (op AmendInto) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	into, err := site.resolveForMove(ctx, op.Commit)
	if err != nil {
		return nil, err
	}
	commits, err := Rewritable(ctx, site.Repo, into.Commit, site.Head.Commit)
	if err != nil {
		return nil, err
	}
	made, err := site.commitSteps(ctx, []plan.CommitPart{{Message: "fixup! " + into.Subject, Paths: op.Paths}}, op.Content, false)
	if err != nil {
		return nil, err
	}
	standIn, err := predictCommits(ctx, site, made)
	if err != nil {
		return nil, err
	}
	rewriteAt := func(ctx context.Context, at, shown *Site) (*Prepared, error) {
		steps := make([]plan.Step, len(commits))
		for i, commit := range commits {
			steps[i] = plan.Step{Commit: commit.ID, Verb: plan.Pick}
		}
		return at.rewriting(ctx, slices.Insert(steps, 1, plan.Step{Commit: at.Head.Commit, Verb: plan.Fixup}), shown)
	}
	later, err := site.afterCommit(ctx, standIn, made[0])
	if err != nil {
		return nil, err
	}
	p, err := rewriteAt(ctx, later, site)
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Preview.Target = titleAmendInto.With("subject", into.Subject), into.ID
	p.Preview.Commands = append([]string{made[0].String()}, p.Preview.Commands...)
	p.Inputs, p.Scope.Paths = sorted(p.Inputs, made[0].Paths), sorted(p.Scope.Paths, made[0].Paths)
	p.Run = inOrder(site.makingCommit(made[0]), func(ctx context.Context, w *write.Writer) error {
		now, err := site.again(ctx)
		if err != nil {
			return err
		}
		rest, err := rewriteAt(ctx, now, now)
		if err != nil {
			return err
		}
		return rest.Run(ctx, w)
	})
	warnOfSecrets(&p.Preview, noteSecretCommitted, made[0].Paths)
	warnOfDisplaced(&p.Preview, made)
	return p, cmp.Or(site.Repo.CheckIdentity(ctx), site.showChanges(ctx, p, site.Head.Commit, standIn))
}

// afterCommit is the site as it will be once a commit has been made.
func (s Site) afterCommit(ctx context.Context, standIn git.Hash, commit write.Commit) (_ *Site, err error) {
	if s.TreeID, err = s.scratch.TreeOf(ctx, standIn); err != nil {
		return nil, err
	}
	s.Head.Commit, s.Index, s.committed = standIn, maps.Clone(s.Index), git.NewPathSet(commit.Selection.Files)
	s.Tree, err = s.scratch.Tree(ctx, s.TreeID)
	for _, path := range commit.Paths {
		if s.Index.Set(path, s.Tree[path]); s.Tree[path].ID == "" {
			delete(s.Index, path)
			s.committed[path] = true
		}
	}
	for path := range commit.StillStaged {
		s.Index.Set(path, commit.StillStaged.Staged(path))
		if len(s.Index[path]) == 0 {
			delete(s.Index, path)
		}
	}
	return &s, err
}
