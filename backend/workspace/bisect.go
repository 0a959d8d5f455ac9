package workspace

import (
	"context"

	"belay/backend/git"
)

// Bisect is how far the search for a bad commit has got.
type Bisect struct {
	// Bad is the oldest commit that is known to be so, if any.
	Bad      *git.Commit  `json:"bad,omitempty"`
	HasGood  bool         `json:"hasGood"`
	Suspects git.Suspects `json:"suspects"`
}

// readBisect returns nil if none is under way.
func (w *Workspace) readBisect(ctx context.Context) (*Bisect, error) {
	marks, err := w.Repo.Bisect(ctx)
	if err != nil || marks == nil {
		return nil, err
	}
	progress := &Bisect{HasGood: len(marks.Good) > 0}
	if marks.Bad == "" {
		return progress, nil
	}
	bad, err := w.Repo.Commit(ctx, git.Revision(marks.Bad))
	if err != nil {
		return nil, err
	}
	progress.Bad = &bad
	progress.Suspects, err = w.Repo.Suspects(ctx, *marks)
	return progress, err
}
