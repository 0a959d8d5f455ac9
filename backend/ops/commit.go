package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Reasons to refuse a commit.
const (
	ErrNoMessage       fault.Code = "commit_no_message"
	ErrNoFiles         fault.Code = "commit_no_files"
	ErrNothingToCommit fault.Code = "commit_empty"
	ErrPartialCommit   fault.Code = "commit_partial"
	ErrCommitNested    fault.Code = "commit_nested"
)

const (
	titleCommit         message.Key = "title.commit"
	titleCommitSeries   message.Key = "title.commit_series"
	noteSecretCommitted message.Key = "note.secret_committed"
)

// Commit records chosen files as they are on disk, in one commit or a series.
// What is staged for other files stays staged.
type Commit struct {
	Parts []plan.CommitPart
}

func newCommit(r plan.Request) Operation {
	if len(r.Commits) == 0 {
		return Commit{Parts: []plan.CommitPart{{Message: r.Message, Paths: r.Paths}}}
	}
	return Commit{Parts: r.Commits}
}

// Prepare implements [Operation].
func (op Commit) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := site.checkResolved(); err != nil {
		return nil, err
	}
	// A merge can be complete with no file changed.
	steps, err := site.commitSteps(ctx, op.Parts, site.Stop.Operation == git.Merging)
	if err != nil {
		return nil, err
	}
	tip, err := predictCommits(ctx, site, steps)
	if err != nil {
		return nil, err
	}
	p, err := site.beginMove(ctx, tip)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleCommit.With("subject", subjectOf(steps[0].Message))
	if len(steps) > 1 {
		p.Preview.Title = titleCommitSeries.With("count", len(steps), "branch", site.branchName())
	}
	if err := site.committing(ctx, p, steps, tip); err != nil || !site.awaitsCommit() {
		return p, err
	}
	return p, site.thenBringBack(ctx, p, site.Pending.SetAside)
}

// committing makes commits that end at tip the operation's step.
func (s *Site) committing(ctx context.Context, p *Prepared, steps []write.Commit, tip git.Hash) error {
	for _, commit := range steps {
		p.Inputs = sorted(p.Inputs, commit.Paths)
		p.Preview.Commands = append(p.Preview.Commands, commit.String())
		p.Run = inOrder(p.Run, func(ctx context.Context, w *write.Writer) error { return w.Commit(ctx, commit) })
	}
	// A hook may rewrite the files that are committed.
	p.Scope = recovery.Scope{Refs: []git.RefName{s.Head.Ref()}, Paths: p.Inputs}
	if err := cmp.Or(s.Repo.CheckIdentity(ctx), s.showChanges(ctx, p, s.Head.Commit, tip)); err != nil {
		return err
	}
	var recorded []git.Path
	for _, file := range p.Preview.Files {
		if file.Kind != git.Deleted {
			recorded = append(recorded, file.Path)
		}
	}
	warnOfSecrets(&p.Preview, noteSecretCommitted, recorded)
	return s.asStep(p)
}

func (s *Site) commitSteps(ctx context.Context, parts []plan.CommitPart, mayBeEmpty bool) ([]write.Commit, error) {
	status, err := s.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	// Each commit starts from the index, less what is staged and not yet chosen.
	leftOut := s.editsToward(s.Tree)
	var steps []write.Commit
	for _, part := range parts {
		step, err := newCommitStep(status, part, mayBeEmpty)
		if err != nil {
			return nil, err
		}
		for _, path := range step.Paths {
			delete(leftOut, path)
		}
		for _, path := range leftOut.Paths() {
			// Git checks this itself, but not when it is handed another index.
			if s.awaitsCommit() && s.Index.Staged(path) != s.Tree[path] {
				return nil, ErrPartialCommit.With("operation", s.Stop.Operation, "path", path)
			}
			step.Selection.Entries[path] = leftOut[path]
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func newCommitStep(status git.Status, part plan.CommitPart, mayBeEmpty bool) (write.Commit, error) {
	step := write.Commit{Message: strings.TrimSpace(part.Message) + "\n", Selection: git.Selection{Entries: git.Index{}}}
	if step.Message == "\n" {
		return step, ErrNoMessage
	}
	if len(part.Paths) == 0 && !mayBeEmpty {
		return step, ErrNoFiles
	}
	for _, path := range part.Paths {
		change, err := status.Find(path)
		if err != nil {
			return step, err
		}
		if change.Kind == git.Nested {
			return step, ErrCommitNested.With("path", path)
		}
		step.Paths = append(step.Paths, change.Paths()...)
		step.Selection.Add(change)
	}
	return step, nil
}

// predictCommits makes the commits in the scratch area, without hooks, and
// returns the last.
func predictCommits(ctx context.Context, site *Site, steps []write.Commit) (git.Hash, error) {
	tip, parentTree, mergeHeads := site.Head.Commit, site.TreeID, site.Repo.MergeHeads()
	for i, step := range steps {
		tree, err := treeAfter(ctx, site.scratch, steps[:i+1])
		if err != nil {
			return "", err
		}
		if tree == parentTree && len(mergeHeads) == 0 {
			return "", ErrNothingToCommit
		}
		if tip, err = site.scratch.CommitTree(tree, step.Message, append([]git.Hash{tip}, mergeHeads...)...); err != nil {
			return "", err
		}
		parentTree, mergeHeads = tree, nil
	}
	return tip, nil
}

// treeAfter returns the tree of the last step. In the real run, the earlier
// steps' files have reached the index by then.
func treeAfter(ctx context.Context, scratch *git.Scratch, steps []write.Commit) (git.Hash, error) {
	selection := git.Selection{Entries: git.Index{}}
	for i, step := range steps {
		selection.Files = append(selection.Files, step.Selection.Files...)
		chosen := git.NewPathSet(step.Paths)
		for path, entries := range step.Selection.Entries {
			if chosen[path] || i == len(steps)-1 {
				selection.Entries[path] = entries
			}
		}
	}
	if err := scratch.CopyIndex(); err != nil {
		return "", err
	}
	if err := scratch.Stage(ctx, selection); err != nil {
		return "", err
	}
	return scratch.WriteTree(ctx)
}

func subjectOf(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return strings.TrimSpace(subject)
}
