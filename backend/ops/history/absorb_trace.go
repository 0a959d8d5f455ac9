package history

import (
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/ops/state"
	"belay/backend/view/diff"
)

// tracedFile is a file's uncommitted or newest edits, each followed back to the commit that last
// touched its lines.
type tracedFile struct {
	path   git.Path
	script diff.Script
	edits  []tracedEdit
}

type tracedEdit struct {
	diff.Edit
	// into indexes the commit that is to get it, or is -1 if none of them touched its lines.
	into int
	// starts has where its old lines begin in each commit from that one on.
	starts map[int]int
}

// trace takes the commits, the oldest first, that lead to the older version of a patch.
func trace(ctx context.Context, s *state.State, commits []git.Commit, versions git.PatchRequest) (tracedFile, error) {
	file := tracedFile{path: versions.File.Path}
	var err error
	if file.script, err = scriptOf(ctx, s, versions); err != nil {
		return tracedFile{}, err
	}
	if file.script.Versions == "" { // it is no text
		return file, nil
	}
	touching, err := s.Scratch.Log(ctx, git.LogRequest{From: versions.From, Not: commits[0].FirstParent(), Path: file.path, Limit: -1})
	if err != nil {
		return tracedFile{}, err
	}
	changes := map[git.Hash]diff.Script{}
	for _, each := range touching {
		own := git.PatchRequest{File: git.Change{Path: file.path}, From: each.FirstParent(), To: each.ID}
		if changes[each.ID], err = scriptOf(ctx, s, own); err != nil {
			return tracedFile{}, err
		}
	}
	for _, edit := range file.script.Edits() {
		file.edits = append(file.edits, traceEdit(edit, commits, changes))
	}
	return file, nil
}

// scriptOf is zero for a file that is too large to compare.
func scriptOf(ctx context.Context, s *state.State, versions git.PatchRequest) (diff.Script, error) {
	versions.Whole = true
	versions.MaxBytes = git.MaxShownPatch
	whole, err := s.Repo.Borrowing(s.Scratch.ObjectDir()).Patch(ctx, versions)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return diff.Script{}, nil
	}
	return diff.ParseScript(whole), err
}

func traceEdit(edit diff.Edit, commits []git.Commit, changes map[git.Hash]diff.Script) tracedEdit {
	traced := tracedEdit{Edit: edit, into: -1, starts: map[int]int{}}
	lines := edit.Old
	for i, each := range slices.Backward(commits) {
		traced.starts[i] = lines.Start
		change, isChanged := changes[each.ID]
		if isChanged && len(change.Edits()) == 0 {
			return traced // it was no text before, or too large, so nothing tells where its lines were
		}
		shift := 0
		for _, earlier := range change.Edits() {
			if touches(earlier.New, lines) {
				traced.into = i
				return traced
			}
			if earlier.New.End <= lines.Start {
				shift += earlier.Old.Len() - earlier.New.Len()
			}
		}
		lines = diff.LineRange{Start: lines.Start + shift, End: lines.End + shift}
	}
	return traced
}

// touches reports whether a commit that wrote some lines, or removed what lay between two,
// has a part in others. New lines belong with those that they are next to.
func touches(written, lines diff.LineRange) bool {
	if lines.Len() == 0 {
		return written.Len() > 0 && written.Start <= lines.Start && lines.Start <= written.End
	}
	return written.Start < lines.End && lines.Start < written.End
}

// absorbed lists the edits that have a commit to go into.
func (f tracedFile) absorbed() []tracedEdit {
	return slices.DeleteFunc(slices.Clone(f.edits), func(edit tracedEdit) bool { return edit.into < 0 })
}

// contentAt returns a commit's version of the file, with the edits that it or an earlier one gets.
func (f tracedFile) contentAt(commit int, stored []byte) []byte {
	lines := slices.Collect(strings.Lines(string(stored)))
	for _, edit := range slices.Backward(f.absorbed()) {
		if edit.into <= commit {
			start := edit.starts[commit]
			lines = slices.Replace(lines, start, start+edit.Old.Len(), f.script.New[edit.New.Start:edit.New.End]...)
		}
	}
	// What ends the file now may have lines after it in an older commit.
	for i := range len(lines) - 1 {
		lines[i] = strings.TrimSuffix(lines[i], "\n") + "\n"
	}
	return []byte(strings.Join(lines, ""))
}
