package policy

import (
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/view/diff"
)

// Comparison is the files that git lists as changed between two versions. From, To
// and Staged name the versions as they do in a [git.PatchRequest].
type Comparison struct {
	From, To git.Hash
	Staged   bool
	Files    []git.Change
}

// Patcher returns the patch of one of a comparison's files.
type Patcher func(context.Context, git.Change) (string, error)

// Compare asks git, for all the files at once, about those that the survey did not see.
func (r *Reader) Compare(ctx context.Context, c Comparison) (Patcher, error) {
	check, err := r.checker(ctx, c)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, file git.Change) (string, error) {
		if err := check(file); err != nil {
			return "", err
		}
		return r.patch(ctx, git.PatchRequest{
			File:   file,
			From:   c.From,
			To:     c.To,
			Staged: c.Staged,
		})
	}, nil
}

// Version passes an earlier text of a file, whose every line stays in its place.
func (r *Reader) Version(ctx context.Context, file git.Change, text string) (string, error) {
	check, err := r.checker(ctx, Comparison{Files: []git.Change{file}})
	if err != nil {
		return "", err
	}
	if err := check(file); err != nil {
		return "", err
	}
	switch {
	case len(text) > maxFileBytes:
		return "", ErrTooLarge.With("path", file.Path, "limit", maxFileBytes>>20)
	case strings.Contains(text, "\x00"):
		return "", ErrBinary.With("path", file.Path)
	}
	return r.screen(ctx, file, asText([]byte(text)))
}

// checker returns what refuses those of a comparison's files that are withheld by their names.
func (r *Reader) checker(ctx context.Context, c Comparison) (check func(git.Change) error, _ error) {
	var unlisted []git.Path
	for _, file := range c.Files {
		unlisted = append(unlisted, slices.DeleteFunc(file.Paths(), r.isListed)...)
	}
	var ignored git.PathSet
	if len(unlisted) > 0 {
		err := r.findEncrypted(ctx, unlisted)
		if err != nil {
			return nil, err
		}
		if ignored, err = r.ignoredAmong(ctx, unlisted, c.From, c.To); err != nil {
			return nil, err
		}
	}
	return func(file git.Change) error {
		for _, path := range file.Paths() {
			if ignored[path] || r.isSecret(path) {
				return ErrSecret.With("path", file.Path)
			}
		}
		return nil
	}, nil
}

func (r *Reader) patch(ctx context.Context, req git.PatchRequest) (string, error) {
	// Git would read all of it before its output could be cut short.
	if req.To == "" && !req.Staged && sizeOnDisk(r.repo.Root(), req.File.Path) > maxFileBytes {
		return "", ErrTooLarge.With("path", req.File.Path, "limit", maxFileBytes>>20)
	}
	req.Whole = true
	req.MaxBytes = maxFileBytes
	whole, err := r.repo.Patch(ctx, req)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return "", ErrTooLarge.With("path", req.File.Path, "limit", maxFileBytes>>20)
	}
	if err != nil {
		return "", err
	}
	// An attribute can make git treat UTF-16 as text, in which no token is found.
	if slices.Contains(whole, 0) {
		return "", ErrBinary.With("path", req.File.Path)
	}
	return diff.Narrow(asText(whole), func(version string) (string, error) { return r.screen(ctx, req.File, version) })
}
