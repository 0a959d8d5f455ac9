package app

import (
	"context"
	"errors"

	"belay/backend/diff"
	"belay/backend/git"
)

// Changes reads uncommitted changes and diffs.
type Changes struct{ desk *desk }

// Status reads the branch and the uncommitted files.
func (c *Changes) Status(call Call) (git.Status, error) {
	return within(c.desk, call, func(ctx context.Context, s *session) (git.Status, error) { return s.Repo.Status(ctx) })
}

// SetUnchecked records which changes the user has left out of the next commit.
func (c *Changes) SetUnchecked(call Call, paths []git.Path) error {
	return doWithin(c.desk, call, func(_ context.Context, s *session) error {
		s.Checked.SetUnchecked(paths)
		return nil
	})
}

// Diff compares a file in two commits or trees, or if to is empty, in one commit
// and on disk. It can see set-aside work too.
func (c *Changes) Diff(call Call, file git.Change, from, to git.Hash) (diff.File, error) {
	return within(c.desk, call, func(ctx context.Context, s *session) (diff.File, error) {
		repo := s.Repo.Borrowing(s.Points.ObjectDir())
		return rowsOf(repo.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: git.MaxShownPatch}))
	})
}

func rowsOf(patch []byte, err error) (diff.File, error) {
	if errors.Is(err, git.ErrOutputTooLarge) {
		return diff.File{Hunks: []diff.Hunk{}, TooLarge: true}, nil
	}
	return diff.Parse(patch), err
}
