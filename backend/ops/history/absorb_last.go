package history

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/chain"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
)

// AbsorbLast puts each hunk of the last commit into the one that last touched its lines. The last
// commit goes, unless something is left in it.
var AbsorbLast = ops.Declare(ops.Declaration{Action: "absorb_last", InPlans: true}, prepareAbsorbLast)

func prepareAbsorbLast(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	last, err := s.ResolveForMove(ctx, string(git.HeadRef))
	if err != nil {
		return nil, err
	}
	if len(last.Parents) > 1 {
		return nil, ErrRewriteMerge.With("subject", last.Subject)
	}
	commits, err := ownCommits(ctx, s, last.FirstParent())
	if err != nil {
		return nil, err
	}
	files, err := traceCommitted(ctx, s, commits, last.Commit)
	if err != nil {
		return nil, err
	}
	copies, err := absorbing(ctx, s, commits, files)
	if err != nil {
		return nil, err
	}
	if copies.Tree != last.Tree {
		if err := copies.Copy(last.Commit, last.Tree); err != nil {
			return nil, err
		}
	}

	// A commit that an earlier step makes is not there to be counted as rewritten.
	shown := s.Head
	if last.IsStandIn() {
		shown.Commit = last.FirstParent()
	}
	p, err := beginCopying(ctx, s, copies, shown)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleAbsorbLast.With()
	for i, into := range commits {
		var paths []git.Path
		for _, file := range files {
			if slices.ContainsFunc(file.edits, func(edit tracedEdit) bool { return edit.into == i }) {
				paths = append(paths, file.path)
			}
		}
		if len(paths) > 0 {
			p.Preview.Note(pathlist.Sentence(noteAbsorbed, paths, "subject", into.Subject))
		}
	}
	return p, nil
}

// traceCommitted returns the files of the last commit that have something to absorb.
func traceCommitted(ctx context.Context, s *state.State, commits []git.Commit, last git.Commit) (files []tracedFile, _ error) {
	changes, err := s.Scratch.DifferingFiles(ctx, last.FirstParent(), last.ID)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if change.Kind != git.Modified {
			continue
		}
		file, err := trace(ctx, s, commits, git.PatchRequest{File: change, From: last.FirstParent(), To: last.ID})
		if err != nil {
			return nil, err
		}
		if len(file.absorbed()) > 0 {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, ErrNothingToAbsorb
	}
	return files, nil
}

// absorbing edits each commit's files in place of merging, so nothing can conflict.
func absorbing(ctx context.Context, s *state.State, commits []git.Commit, files []tracedFile) (*chain.Chain, error) {
	copies, err := chain.On(ctx, s, commits[0].FirstParent())
	if err != nil {
		return nil, err
	}
	for i, original := range commits {
		edits, err := absorbedInto(ctx, s, i, original, files)
		if err != nil {
			return nil, err
		}
		tree := original.Tree
		if len(edits) > 0 {
			if tree, err = s.Scratch.EditTree(ctx, tree, git.Selection{Entries: edits}); err != nil {
				return nil, err
			}
		}
		if err := copies.Copy(original, tree); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// absorbedInto returns the new entries of the commit that has an index among the traced ones.
func absorbedInto(ctx context.Context, s *state.State, index int, original git.Commit, files []tracedFile) (git.Index, error) {
	edits := git.Index{}
	for _, file := range files {
		if !slices.ContainsFunc(file.absorbed(), func(edit tracedEdit) bool { return edit.into <= index }) {
			continue
		}
		entries, err := s.Scratch.TreeAt(ctx, original.ID, []git.Path{file.path})
		if err != nil {
			return nil, err
		}
		object := entries[file.path]
		stored, err := s.Scratch.ReadBlob(ctx, object.ID, git.MaxShownPatch)
		if err != nil {
			return nil, err
		}
		if object.ID, err = s.Scratch.Blob(file.contentAt(index, stored)); err != nil {
			return nil, err
		}
		edits.Set(file.path, object)
	}
	return edits, nil
}
