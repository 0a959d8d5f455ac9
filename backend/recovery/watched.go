package recovery

import (
	"context"

	"belay/backend/git"
	"belay/backend/recovery/internal/ignored"
	"belay/backend/recovery/internal/storage"
)

// Watched is a worktree as a watcher must see it: an ignored folder matters if points hold
// something of it.
type Watched struct {
	git.Layout
	st *storage.Storage
}

// Watched returns the store's own worktree.
func (s *Store) Watched() Watched { return Watched{Layout: s.st.Repo.Layout, st: s.st} }

// IgnoredFolders lists the folders in which no change matters.
func (w Watched) IgnoredFolders(ctx context.Context) ([]git.Path, error) {
	repo := w.st.Repo
	if repo.IsHome() {
		return repo.UntrackedFolders(ctx)
	}
	survey, err := ignored.Find(ctx, repo, w.st.Rules())
	if err != nil {
		return nil, err
	}
	// Git also lists a folder that is not ignored when all that it now holds is.
	folders := make([]git.Path, len(survey.Passed))
	for i, folder := range survey.Passed {
		folders[i] = folder + "/"
	}
	folders, err = repo.Ignored(ctx, folders)
	for i, folder := range folders {
		folders[i] = folder[:len(folder)-len("/")]
	}
	return folders, err
}
