package app

import (
	"context"

	"belay/backend/git"
	"belay/backend/review"
	"belay/backend/view/history"
)

// History reads commits.
type History struct{ window *window }

// CommitDetails is a commit and what it changed from its first parent.
type CommitDetails struct {
	Commit git.Commit       `json:"commit"`
	Files  []git.FileChange `json:"files"`
}

// Page returns one page of the graph, counted from 0.
func (h *History) Page(call Call, scope history.Scope, number int) (history.Page, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (history.Page, error) {
		return s.Histories.Of(scope).Page(ctx, number)
	})
}

// Details reads one commit.
func (h *History) Details(call Call, id git.Revision) (CommitDetails, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (CommitDetails, error) {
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
	return within(h.window, call, func(ctx context.Context, s *session) (git.Hash, error) {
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
func (h *History) RowOf(call Call, scope history.Scope, id git.Hash) (int, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (int, error) {
		return s.Histories.Of(scope).RowOf(ctx, id)
	})
}

// Search lists the newest matches.
func (h *History) Search(call Call, scope history.Scope, search git.Search, limit int) ([]history.Row, error) {
	return within(h.window, call, func(ctx context.Context, s *session) ([]history.Row, error) {
		return s.Histories.Of(scope).Search(ctx, search, limit)
	})
}

// Refresh describes the commits that a search found as they are now, and leaves out
// those that are no longer in the history.
func (h *History) Refresh(call Call, scope history.Scope, search git.Search, found []git.Hash) ([]history.Row, error) {
	return within(h.window, call, func(ctx context.Context, s *session) ([]history.Row, error) {
		return s.Histories.Of(scope).Refresh(ctx, search, found)
	})
}

// Messages reads commits' messages as they were written. A commit's subject and body
// cannot be put together again, because git joins the lines of a subject.
func (h *History) Messages(call Call, ids []git.Hash) (map[git.Hash]string, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (map[git.Hash]string, error) {
		return s.Repo.RawMessages(ctx, ids...)
	})
}

// Range finds the two ends of "a..b" or "a...b".
func (h *History) Range(call Call, typed string) (review.Ends, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (ends review.Ends, err error) {
		ends.From, ends.To, err = s.Repo.ResolveRange(ctx, typed)
		return ends, err
	})
}

// Between lists the files that differ between two commits.
func (h *History) Between(call Call, from, to git.Hash) ([]git.FileChange, error) {
	return within(h.window, call, func(ctx context.Context, s *session) ([]git.FileChange, error) {
		return s.Repo.ChangedFiles(ctx, from, to)
	})
}

// Rewritable lists the commits from oldest up to HEAD.
func (h *History) Rewritable(call Call, oldest git.Revision) ([]git.Commit, error) {
	return within(h.window, call, func(ctx context.Context, s *session) ([]git.Commit, error) {
		return s.Rewritable(ctx, oldest)
	})
}

// Signature checks a commit's with the user's own gpg or ssh-keygen.
func (h *History) Signature(call Call, id git.Hash) (git.Signature, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (git.Signature, error) { return s.Repo.Signature(ctx, id) })
}

// Reflog lists the latest moves of HEAD or of a branch, given in full.
func (h *History) Reflog(call Call, ref git.RefName, limit int) ([]git.ReflogEntry, error) {
	return within(h.window, call, func(ctx context.Context, s *session) ([]git.ReflogEntry, error) {
		return s.Repo.Reflog(ctx, ref, limit)
	})
}

// SavePatch writes commits, the oldest first, to a new file.
func (h *History) SavePatch(call Call, ids []git.Hash, path string) (git.Path, error) {
	return within(h.window, call, func(ctx context.Context, s *session) (git.Path, error) { return s.SavePatch(ctx, ids, path) })
}
