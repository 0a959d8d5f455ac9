package recovery

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Purge takes a file or a folder out of every point, and returns how many had it.
// They record it as skipped, so restoring one leaves it alone. It also takes it out of the
// commits that only the store still has. The caller holds the queue.
func (u *Upkeep) Purge(ctx context.Context, path git.Path) (int, error) {
	refs, err := u.st.Repo.Tips(ctx)
	if err != nil {
		return 0, err
	}
	return u.purge(ctx, path, refs)
}

// purge leaves alone the history that some tips reach.
func (u *Upkeep) purge(ctx context.Context, path git.Path, tips []git.Hash) (count int, _ error) {
	err := u.alone(ctx, func() (err error) {
		if count, err = u.purgeSnapshots(ctx, path); err != nil {
			return err
		}
		committed, err := u.onlyInOldHistory(ctx, path, tips)
		if err != nil {
			return err
		}
		if len(committed) > 0 {
			count = max(count, 1)
			if err := u.st.Mark(storage.HistoryPurged); err != nil {
				return err
			}
		}
		// Even if no point has it, a pack that git has replaced may.
		_, err = u.compact(ctx, committed...)
		return err
	})
	return count, err
}

func (u *Upkeep) purgeSnapshots(ctx context.Context, path git.Path) (int, error) {
	purger := snapshot.NewPurger(u.st, path)
	// To the user, the state after an operation is part of that operation's point.
	hadIt := map[ID]bool{}
	err := u.locked(ctx, func() error {
		return u.each(func(state stored) (bool, error) {
			had, err := purger.Purge(ctx, state.Snapshot)
			if had {
				hadIt[state.point.ID] = true
			}
			if had && state.point.Loss != nil {
				state.point.Loss.ForgetFiles(purger.Covers)
			}
			return had, err
		})
	})
	return len(hadIt), err
}

// onlyInOldHistory lists a path's versions in the commits that points mention, unless the
// tips reach them too, or a point has the same content under another name.
func (u *Upkeep) onlyInOldHistory(ctx context.Context, path git.Path, tips []git.Hash) ([]git.Hash, error) {
	needs, err := u.needs(anyState)
	if err != nil {
		return nil, err
	}
	mentioned, err := needs.Roots(ctx, u.st)
	if err != nil {
		return nil, err
	}
	repo := u.st.RepoWithVault()
	blobs, err := repo.BlobsAt(ctx, git.Range{Include: mentioned, Exclude: tips}, path)
	if err != nil || len(blobs) == 0 {
		return nil, err
	}

	staying, err := repo.Reachable(ctx, git.Range{Include: tips}, false)
	if err != nil {
		return nil, err
	}
	err = needs.EachPage(ctx, u.st, func(_ git.Hash, files manifest.Manifest) { staying = append(staying, files.Blobs()...) })
	if err != nil {
		return nil, err
	}
	isGone, err := u.st.Vault.Missing(ctx, blobs)
	return slices.DeleteFunc(without(blobs, staying), func(blob git.Hash) bool { return isGone[blob] }), err
}
