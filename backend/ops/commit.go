package ops

import (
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
	titleCommit       message.Key = "title.commit"
	titleCommitSeries message.Key = "title.commit_series"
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
func (op Commit) Prepare(ctx context.Context, site *Site) (Prepared, error) {
	if conflicts := site.conflicts(); len(conflicts) > 0 {
		return Prepared{}, ErrUnresolved.With("path", conflicts[0], "count", len(conflicts))
	}
	steps, err := op.steps(ctx, site)
	if err != nil {
		return Prepared{}, err
	}
	if err := site.Repo.CheckIdentity(ctx); err != nil {
		return Prepared{}, err
	}
	preview, err := previewCommits(ctx, site, steps)
	if err != nil {
		return Prepared{}, err
	}
	preview.Title = titleCommit.With("subject", subjectOf(steps[0].Message))
	if len(steps) > 1 {
		preview.Title = titleCommitSeries.With("count", len(steps), "branch", site.branchName())
	}

	var paths []git.Path
	for _, step := range steps {
		paths = append(paths, step.Paths...)
		preview.Commands = append(preview.Commands, step.String())
	}
	return Prepared{
		Preview: preview,
		// A hook may rewrite the files that are committed.
		Scope:  recovery.Scope{Refs: []git.RefName{site.Head.Ref()}, Paths: sorted(paths)},
		Inputs: paths,
		Run: func(ctx context.Context, w *write.Writer) error {
			for _, step := range steps {
				if err := w.Commit(ctx, step); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}

func (op Commit) steps(ctx context.Context, site *Site) ([]write.Commit, error) {
	status, err := site.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	// Each commit starts from the index, less what is staged and not yet chosen.
	leftOut := site.editsToward(site.Tree)
	var steps []write.Commit
	for _, part := range op.Parts {
		step, err := newCommitStep(site, status, part)
		if err != nil {
			return nil, err
		}
		for _, path := range step.Paths {
			delete(leftOut, path)
		}
		for _, path := range leftOut.Paths() {
			// Git checks this itself, but not when it is handed another index.
			if site.awaitsCommit() && site.Index.Staged(path) != site.Tree[path] {
				return nil, ErrPartialCommit.With("operation", site.InProgress, "path", path)
			}
			step.Selection.Entries[path] = leftOut[path]
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func newCommitStep(site *Site, status git.Status, part plan.CommitPart) (write.Commit, error) {
	step := write.Commit{Message: strings.TrimSpace(part.Message) + "\n", Selection: git.Selection{Entries: git.Index{}}}
	if step.Message == "\n" {
		return step, ErrNoMessage
	}
	// A merge can be complete with no file changed.
	if len(part.Paths) == 0 && site.InProgress != git.Merging {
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
		for _, touched := range change.Paths() {
			if touched == path && change.Kind != git.Deleted {
				step.Selection.Files = append(step.Selection.Files, path)
			} else {
				step.Selection.Entries[touched] = nil
			}
		}
	}
	return step, nil
}

// previewCommits makes the commits in a scratch area, without hooks.
func previewCommits(ctx context.Context, site *Site, steps []write.Commit) (plan.Preview, error) {
	scratch, err := site.Repo.NewScratch()
	if err != nil {
		return plan.Preview{}, err
	}
	defer scratch.Close()
	tip, mergeHeads := site.Head.Commit, site.Repo.MergeHeads()
	parentTree, err := site.Repo.TreeOf(ctx, tip)
	if err != nil {
		return plan.Preview{}, err
	}
	for i, step := range steps {
		tree, err := treeAfter(ctx, scratch, steps[:i+1])
		if err != nil {
			return plan.Preview{}, err
		}
		if tree == parentTree && len(mergeHeads) == 0 {
			return plan.Preview{}, ErrNothingToCommit
		}
		if tip, err = scratch.CommitTree(ctx, tree, step.Message, append([]git.Hash{tip}, mergeHeads...)...); err != nil {
			return plan.Preview{}, err
		}
		parentTree, mergeHeads = tree, nil
	}
	preview, err := site.previewMove(ctx, scratch.Repository, git.Head{Branch: site.Head.Branch, Commit: tip})
	if err != nil {
		return plan.Preview{}, err
	}
	preview.Files, err = scratch.ChangedFiles(ctx, site.Head.Commit, tip)
	return preview, err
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
