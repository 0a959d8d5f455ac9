package recovery

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Upkeep takes things out of the store for good: points that have expired, and what the
// user asks it to forget. It works on the points of all worktrees.
type Upkeep struct {
	st      *storage.Storage
	points  points
	journal *Journal
}

// Size returns the space that the store does not share with the repository.
func (u *Upkeep) Size(ctx context.Context) (int64, error) {
	folders, err := u.st.Repo.ObjectFolders(ctx)
	if err != nil {
		return 0, err
	}
	return u.st.Vault.OwnSize(folders)
}

// remove takes out a point and its entry. The entry goes first, so that none is ever
// left without its point.
func (u *Upkeep) remove(id ID) error {
	if err := u.journal.entries.remove(id); err != nil {
		return err
	}
	return u.points.remove(id)
}

// compact frees the objects that nothing needs, and returns the size that is left. The
// caller holds the storage's lock.
func (u *Upkeep) compact(ctx context.Context) (int64, error) {
	needs, err := u.gatherNeeds()
	if err != nil {
		return 0, err
	}
	needed, err := needs.Objects(ctx, u.st)
	if err != nil {
		return 0, err
	}
	folders, err := u.st.Repo.ObjectFolders(ctx)
	if err != nil {
		return 0, err
	}
	if err := manifest.RemoveStampCaches(u.st); err != nil {
		return 0, err
	}
	if err := u.st.Vault.Compact(ctx, folders, needed); err != nil {
		return 0, err
	}

	size, err := u.st.Vault.OwnSize(folders)
	if err != nil {
		return 0, err
	}
	return size, os.WriteFile(u.compactedSizeFile(), strconv.AppendInt(nil, size, 10), 0o600)
}

// gatherNeeds fails if any record cannot be read, since that one may need anything.
func (u *Upkeep) gatherNeeds() (*snapshot.Needs, error) {
	needs := snapshot.NewNeeds()
	for point, err := range u.points.all() {
		if err != nil {
			return nil, err
		}
		needs.AddSnapshot(point.Snapshot)
	}
	for entry, err := range u.journal.entries.all() {
		if err != nil {
			return nil, err
		}
		if entry.After != nil {
			needs.AddSnapshot(*entry.After)
		}
		for _, push := range entry.Pushes {
			needs.AddCommits(push.From, push.To)
		}
	}
	return needs, nil
}

func (u *Upkeep) compactedSizeFile() string { return filepath.Join(u.st.Vault.Dir(), "compacted-size") }

// compactedSize is the size after the last compacting, or zero if that is not known.
func (u *Upkeep) compactedSize() int64 {
	text, _ := os.ReadFile(u.compactedSizeFile())
	size, _ := strconv.ParseInt(string(text), 10, 64)
	return size
}
