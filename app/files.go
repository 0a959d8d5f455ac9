package app

import (
	"context"

	"belay/backend/git"
	"belay/backend/review"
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

// Blamed is a file's lines, with where each comes from.
type Blamed struct {
	git.Blame
	Prompts review.Prompts `json:"prompts"`
}

// Blame says which commit last changed each line, and for which prompt, where that is known.
func (f *Files) Blame(call Call, commit git.Hash, path git.Path) (Blamed, error) {
	return within(f.window, call, func(ctx context.Context, s *session) (Blamed, error) {
		blame, err := s.Repo.Blame(ctx, commit, path)
		if err != nil {
			return Blamed{}, err
		}
		prompts, err := s.Reviews.Prompts(ctx, commit, path, blame)
		return Blamed{Blame: blame, Prompts: prompts}, err
	})
}
