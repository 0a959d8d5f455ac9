package gitcall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

const (
	defaultDiffBytes = 18_000
	maxDiffBytes     = 1 << 20
)

// diff goes file by file, each through the view, and only as far as the page asked for.
func (c Call) diff(ctx context.Context, repo *git.Repository, view View) (Result, error) {
	from, to, err := compared(ctx, repo, c.Target)
	if err != nil {
		return Result{}, err
	}
	files, err := repo.DifferingFiles(ctx, from, to)
	if err != nil || len(files) == 0 {
		return Result{}, err
	}
	patchOf, err := view.Compare(ctx, repo, policy.Comparison{From: from, To: to, Files: files})
	if err != nil {
		return Result{}, err
	}
	asked := cmp.Or(c.MaxBytes, defaultDiffBytes)
	size := int(min(max(asked, utf8.UTFMax), maxDiffBytes))
	var page strings.Builder
	toSkip := c.ByteOffset
	for _, file := range files {
		if page.Len() > size {
			break
		}
		patch, err := patchOf(ctx, file)
		if errors.Is(err, policy.ErrSecret) || errors.Is(err, policy.ErrTooLarge) || errors.Is(err, policy.ErrBinary) {
			reason := strings.Join(strings.Fields(err.Error()), " ")
			patch = fmt.Sprintf("diff --git %s %s\n# %s\n", quoted("a/"+file.Path), quoted("b/"+file.Path), reason)
		} else if err != nil {
			return Result{}, err
		}
		skipped := min(toSkip, uint(len(patch)))
		page.WriteString(patch[skipped:])
		toSkip -= skipped
	}
	text := page.String()
	if len(text) <= size {
		return Result{Output: text}, nil
	}
	end := size
	for end > size-utf8.UTFMax+1 && !utf8.RuneStart(text[end]) {
		end--
	}
	return Result{Output: text[:end], Truncated: true, NextByteOffset: c.ByteOffset + uint(end)}, nil
}

// compared reads a diff's target. An empty to stands for the files on disk.
func compared(ctx context.Context, repo *git.Repository, target string) (from, to git.Hash, err error) {
	older, newer, isRange := strings.Cut(target, "..")
	newer, fromForkPoint := strings.CutPrefix(newer, ".")
	switch {
	case target == "", target == string(git.HeadRef):
		head, err := repo.Head(ctx)
		return head.Commit, "", err
	case !isRange, older == "", newer == "":
		from, err = repo.Resolve(ctx, git.Revision(target))
		return from, "", err
	}
	if from, err = repo.Resolve(ctx, git.Revision(older)); err != nil {
		return "", "", err
	}
	to, err = repo.Resolve(ctx, git.Revision(newer))
	if err == nil && fromForkPoint {
		from, err = repo.MergeBase(ctx, from, to)
	}
	return from, to, err
}
