package restore

import (
	"context"
	"maps"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/recovery/internal/storage"
)

// ErrHistoryPurged refuses to bring back commits that a purge has taken a file out of.
const ErrHistoryPurged fault.Code = "history_purged"

// purgedAmong returns the tips whose history is no longer whole.
func (p planner) purgedAmong(ctx context.Context, tips []git.Hash) ([]git.Hash, error) {
	if p.st.LastTime(storage.HistoryPurged).IsZero() {
		return nil, nil
	}
	present, err := p.st.Repo.Tips(ctx)
	if err != nil {
		return nil, err
	}
	return p.st.RepoWithVault().Incomplete(ctx, git.Range{Include: tips, Exclude: present})
}

// forgetPurgedHistory takes the refs and stashes that cannot come back out of the saved state,
// and reports whether HEAD is among them.
func (p planner) forgetPurgedHistory(ctx context.Context) (bool, error) {
	shared := &p.saved.Shared
	tips := []git.Hash{p.saved.Head.Commit}
	for _, name := range shared.RefDifferences(p.now.Shared) {
		tips = append(tips, shared.Refs[name])
	}
	for _, stash := range shared.Stashes {
		tips = append(tips, stash.ID)
	}
	purged, err := p.purgedAmong(ctx, tips)
	p.HasPurged = len(purged) > 0
	maps.DeleteFunc(shared.Refs, func(_ git.RefName, tip git.Hash) bool { return slices.Contains(purged, tip) })
	shared.Stashes = slices.DeleteFunc(shared.Stashes, func(stash git.Stash) bool { return slices.Contains(purged, stash.ID) })
	return slices.Contains(purged, p.saved.Head.Commit), err
}
