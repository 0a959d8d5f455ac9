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
