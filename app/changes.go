package app

import (
	"context"
	"errors"

	"belay/backend/diff"
	"belay/backend/git"
)

// maxPatchBytes is the size past which a diff is a placeholder.
const maxPatchBytes = 8 << 20

// Changes reads uncommitted changes and diffs.
type Changes struct{ desk *desk }

// Status reads the branch and the uncommitted files.
func (c *Changes) Status(call Call) (git.Status, error) {
	return within(c.desk, call, func(ctx context.Context, s *session) (git.Status, error) { return s.Repo.Status(ctx) })
}

// SetUnchecked records which changes the user has left out of the next commit.
func (c *Changes) SetUnchecked(call Call, paths []git.Path) error {
	_, err := within(c.desk, call, func(_ context.Context, s *session) (struct{}, error) {
		s.Checked.SetUnchecked(paths)
		return struct{}{}, nil
	})
	return err
}

// Diff compares a file in two commits, or if to is empty, in one commit and on disk.
func (c *Changes) Diff(call Call, file git.Change, from, to git.Hash) (diff.File, error) {
	return within(c.desk, call, func(ctx context.Context, s *session) (diff.File, error) {
		patch, err := s.Repo.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: maxPatchBytes})
		if errors.Is(err, git.ErrOutputTooLarge) {
			return diff.File{Hunks: []diff.Hunk{}, TooLarge: true}, nil
		}
		return diff.Parse(patch), err
	})
}
