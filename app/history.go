package app

import (
	"context"

	"belay/backend/git"
	"belay/backend/history"
)

// History reads commits.
type History struct{ desk *desk }

// CommitDetails is a commit and what it changed from its first parent.
type CommitDetails struct {
	Commit git.Commit       `json:"commit"`
	Files  []git.FileChange `json:"files"`
}

// Page returns one page of the graph, counted from 0.
func (h *History) Page(call Call, number int) (history.Page, error) {
	return within(h.desk, call, func(ctx context.Context, s *session) (history.Page, error) { return s.History.Page(ctx, number) })
}

// Details reads one commit.
func (h *History) Details(call Call, id git.Revision) (CommitDetails, error) {
	return within(h.desk, call, func(ctx context.Context, s *session) (CommitDetails, error) {
		commit, err := s.Repo.Commit(ctx, id)
		if err != nil {
			return CommitDetails{}, err
		}
		files, err := s.Repo.ChangedFiles(ctx, commit.FirstParent(), commit.ID)
		return CommitDetails{Commit: commit, Files: files}, err
	})
}

// LastChange returns the newest commit of this branch that changed a path, if any.
func (h *History) LastChange(call Call, path git.Path) (git.Hash, error) {
	return within(h.desk, call, func(ctx context.Context, s *session) (git.Hash, error) {
		head, err := s.Repo.Head(ctx)
		if err != nil {
			return "", err
		}
		commits, err := s.Repo.Log(ctx, git.LogRequest{From: head.Commit, Path: path, Limit: 1})
		if len(commits) == 0 {
			return "", err
		}
		return commits[0].ID, nil
	})
}

// RowOf returns a commit's place in the graph, or -1 if it is not there.
func (h *History) RowOf(call Call, id git.Hash) (int, error) {
	return within(h.desk, call, func(ctx context.Context, s *session) (int, error) { return s.History.RowOf(ctx, id) })
}
