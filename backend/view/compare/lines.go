package compare

import (
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/view/diff"
)

// Reasons to refuse some lines.
const (
	ErrLinesMoved fault.Code = "lines_moved"
	ErrOnlyWhole  fault.Code = "only_whole"
)

func scriptOf(ctx context.Context, repo *git.Repository, l git.Lines, versions git.PatchRequest) (diff.Script, error) {
	versions.Whole = true
	whole, err := repo.Patch(ctx, versions)
	script := diff.ParseScript(whole)
	switch {
	case err != nil:
		return script, err
	case script.Versions == "" || l.Versions == "":
		return script, ErrOnlyWhole.With("path", l.Path)
	case script.Versions != l.Versions:
		return script, ErrLinesMoved.With("path", l.Path)
	}
	return script, nil
}

// Select makes a selection take a change: all of it, or if picked names its file,
// only those lines. It returns the blob that it stored for them, if any.
func Select(ctx context.Context, into *git.Selection, repo *git.Repository, scratch *git.Scratch, head git.Hash, change git.Change, picked []git.Lines) (git.Hash, error) {
	i := slices.IndexFunc(picked, func(lines git.Lines) bool { return lines.Path == change.Path })
	if i < 0 {
		into.Add(change)
		return "", nil
	}
	part, err := partOf(ctx, repo, scratch, git.PatchRequest{File: change, From: head}, picked[i])
	if change.OriginalPath != "" {
		into.Entries[change.OriginalPath] = nil
	}
	into.Entries.Set(change.Path, part)
	return part.ID, err
}

// PartOf stores the older of two committed versions of a file, with only some lines changed.
func PartOf(ctx context.Context, scratch *git.Scratch, versions git.PatchRequest, lines git.Lines) (git.Object, error) {
	return partOf(ctx, scratch.Repository, scratch, versions, lines)
}

func partOf(ctx context.Context, repo *git.Repository, scratch *git.Scratch, versions git.PatchRequest, lines git.Lines) (git.Object, error) {
	script, err := scriptOf(ctx, repo, lines, versions)
	if err != nil {
		return git.Object{}, err
	}
	blob, err := scratch.Blob(script.Apply(lines.Removed, lines.Added))
	return git.Object{Mode: git.Mode(script.Mode), ID: blob}, err
}

// Reverted returns the file on disk with the lines' changes taken back. Git's patch
// is of the cleaned file, so it only says which of the real lines to take.
func Reverted(ctx context.Context, repo *git.Repository, l git.Lines, head git.Hash, change git.Change, committed git.Object) ([]byte, error) {
	script, err := scriptOf(ctx, repo, l, git.PatchRequest{File: change, From: head})
	if err != nil {
		return nil, err
	}
	var old []byte
	if committed.IsFile() {
		if old, err = repo.CheckedOutBytes(ctx, change.Path, committed, anyway.patch); err != nil {
			return nil, err
		}
	}
	current, err := onDisk(repo.Root(), change.Path, anyway.patch)
	if err != nil {
		return nil, err
	}
	olds := slices.Collect(strings.Lines(string(old)))
	news := slices.Collect(strings.Lines(string(current)))
	isSameLine := func(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") }
	if !slices.EqualFunc(script.Old, olds, isSameLine) || !slices.EqualFunc(script.New, news, isSameLine) {
		return nil, ErrOnlyWhole.With("path", l.Path) // a filter changes more than its line endings
	}
	script.Old = olds
	script.New = news
	return script.Revert(l.Removed, l.Added), nil
}

// Script reads how one version becomes the other, line by line.
func (v Versions) Script(ctx context.Context, scratch *git.Scratch, path git.Path) (diff.Script, error) {
	trees, err := v.Trees(scratch, path)
	if err != nil {
		return diff.Script{}, err
	}
	trees.Whole = true
	whole, err := scratch.Patch(ctx, trees)
	script := diff.ParseScript(whole)
	if err == nil && script.Versions == "" {
		err = ErrOnlyWhole.With("path", path)
	}
	return script, err
}
