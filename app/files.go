package app

import (
	"context"

	"belay/backend/git"
)

// Files browses a commit's files.
type Files struct{ window *window }

// List returns every path of a commit, in order.
func (f *Files) List(call Call, commit git.Hash) ([]git.Path, error) {
	return within(f.window, call, func(ctx context.Context, s *session) ([]git.Path, error) {
		tree, err := s.Repo.Tree(ctx, commit)
		return append([]git.Path{}, tree.Paths()...), err
	})
}

// History follows a file back from a commit, across renames.
func (f *Files) History(call Call, from git.Hash, path git.Path, limit int) ([]git.FileVersion, error) {
	return within(f.window, call, func(ctx context.Context, s *session) ([]git.FileVersion, error) {
		return s.Repo.FileHistory(ctx, from, path, limit)
	})
}

// Blame says which commit last changed each line.
func (f *Files) Blame(call Call, commit git.Hash, path git.Path) (git.Blame, error) {
	return within(f.window, call, func(ctx context.Context, s *session) (git.Blame, error) {
		return s.Repo.Blame(ctx, commit, path)
	})
}
