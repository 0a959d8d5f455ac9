package ops

import (
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/view/compare"
)

func (s *Site) commitSteps(ctx context.Context, parts []plan.CommitPart, content Content, mayBeEmpty bool) ([]write.Commit, error) {
	if content.Staged {
		step := newCommitStep(parts[0].Message)
		step.Paths = where(s.editsToward(s.Tree).Paths(), func(path git.Path) bool { return s.Index.Staged(path) != s.Tree[path] })
		return []write.Commit{step}, nil
	}
	status, err := s.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	// Each commit starts from the index, less what is staged and not yet chosen.
	leftOut := s.editsToward(s.Tree)
	var steps []write.Commit
	for _, part := range parts {
		step, err := s.commitStep(ctx, status, part, content.Lines, mayBeEmpty)
		if err != nil {
			return nil, err
		}
		for _, path := range step.Paths {
			delete(leftOut, path)
		}
		for path := range step.StillStaged {
			leftOut[path] = step.Selection.Entries[path]
		}
		for _, path := range leftOut.Paths() {
			// Git checks this itself, but not when it is handed another index.
			if s.awaitsCommit() && s.Index.Staged(path) != leftOut.Staged(path) {
				return nil, ErrPartialCommit.With("operation", s.Stop.Operation, "path", path)
			}
			step.Selection.Entries[path] = leftOut[path]
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// newCommitStep leaves it to git to tidy the message, as in a terminal.
func newCommitStep(message string) write.Commit {
	return write.Commit{
		Message:     strings.TrimRight(message, "\n") + "\n",
		Selection:   git.Selection{Entries: git.Index{}},
		StillStaged: git.Index{},
	}
}

func (s *Site) commitStep(ctx context.Context, status git.Status, part plan.CommitPart, lines []git.Lines, mayBeEmpty bool) (write.Commit, error) {
	step := newCommitStep(part.Message)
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
		blob, err := compare.Select(ctx, &step.Selection, s.Repo, s.scratch, s.Head.Commit, change, lines)
		if err != nil {
			return step, err
		}
		if blob == "" { // the file is taken whole
			continue
		}
		step.NewBlobs = append(step.NewBlobs, blob)
		if err := s.keepStaged(ctx, &step, change); err != nil {
			return step, err
		}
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

func (s *Site) makingCommit(commit write.Commit) step {
	return func(ctx context.Context, w *write.Writer) error {
		if err := s.importObjects(ctx, w, commit.NewBlobs...); err != nil {
			return err
		}
		return w.Commit(ctx, commit)
	}
}
