package restore

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Diagnose returns [recovery.ErrDamaged] if git cannot read the repository's index, HEAD or
// refs, or misses an object. It takes as long as a walk through all history.
func Diagnose(ctx context.Context, repo *git.Repository) error {
	_, indexErr := repo.Index(ctx)
	_, headErr := repo.Head(ctx)
	err := errors.Join(indexErr, headErr, repo.CheckConnectivity(ctx))
	if errors.Is(err, git.ErrFailed) && ctx.Err() == nil {
		return recovery.ErrDamaged.With().Detailed(fault.From(err).Detail)
	}
	return err
}

// Mend replaces the index and the refs that git cannot read with the last that were saved, and
// copies back the objects that git has lost. It changes nothing that works, and no file of
// the worktree. The caller holds the queue.
func Mend(ctx context.Context, store *recovery.Store, w *write.Writer) error {
	st := storage.Of(store.Worktree())
	if err := removeDamagedObjects(ctx, st); err != nil {
		return err
	}
	if err := mendRefs(ctx, st, store.LastStateOfAny()); err != nil {
		return err
	}
	if _, err := st.Repo.Index(ctx); errors.Is(err, git.ErrFailed) {
		_, last := store.LastState(st.Repo.WorktreeID())
		if err := replaceIndex(ctx, st, w, last); err != nil {
			return err
		}
	}
	if err := copyLostObjects(ctx, st, w); err != nil {
		return err
	}
	// A save stores again the objects whose files are still in the worktree.
	if _, err := store.SaveAutomatically(ctx); err == nil {
		if err := copyLostObjects(ctx, st, w); err != nil {
			return err
		}
	}
	return Diagnose(ctx, st.Repo)
}

// removeDamagedObjects makes git miss them. While the file is there, it writes no other.
func removeDamagedObjects(ctx context.Context, st *storage.Storage) error {
	damaged, err := st.Vault.DamagedIn(ctx, st.Repo.CommonDir())
	for _, file := range damaged {
		err = errors.Join(err, alter.Remove(file))
	}
	return err
}

// mendRefs writes the files of the refs that are empty, as after a power cut.
func mendRefs(ctx context.Context, st *storage.Storage, last snapshot.Snapshot) error {
	if last.Shared == "" {
		return nil
	}
	shared, err := snapshot.ReadShared(ctx, st, last)
	for name, id := range shared.Refs {
		file := filepath.Join(st.Repo.CommonDir(), filepath.FromSlash(string(name)))
		if info, statErr := os.Lstat(file); statErr == nil && info.Mode().IsRegular() && info.Size() < int64(len(id)) {
			tip := cmp.Or(lastLogged(ctx, st, name), id)
			err = errors.Join(err, alter.WriteFile(file, []byte(tip+"\n"), info.Mode().Perm()))
		}
	}
	return err
}

// lastLogged is the commit that a ref's own log ends with, if that is whole. It can be newer than
// any point, and git does not read the log of a broken ref.
func lastLogged(ctx context.Context, st *storage.Storage, name git.RefName) git.Hash {
	log, _ := os.ReadFile(filepath.Join(st.Repo.CommonDir(), "logs", filepath.FromSlash(string(name)))) // it may have none
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	fields := strings.Fields(lines[len(lines)-1]) // the old id, the new one, and more
	if len(fields) < 2 {
		return ""
	}
	tip := git.Hash(fields[1])
	if _, err := st.RepoWithVault().Tree(ctx, tip); err != nil {
		return ""
	}
	return tip
}

// replaceIndex keeps the damaged one in the store's folder. An index that was saved at another
// commit would stage the reverse of all that came since.
func replaceIndex(ctx context.Context, st *storage.Storage, w *write.Writer, last snapshot.Snapshot) error {
	head, err := st.RepoWithVault().Head(ctx)
	if err != nil {
		return err
	}
	if err := alter.Rename(st.Repo.IndexFile(), filepath.Join(storage.Dir(st.Repo), "damaged-index")); err != nil {
		return err
	}
	if last.Head == head || head.Commit == "" {
		return last.Index.Extract(ctx, st, st.Repo.IndexFile())
	}
	if err := copyLostObjects(ctx, st, w); err != nil {
		return err
	}
	return w.Run(ctx, write.ReadTree(head.Commit))
}

func copyLostObjects(ctx context.Context, st *storage.Storage, w *write.Writer) error {
	whole := st.RepoWithVault()
	tips, err := whole.Tips(ctx)
	if err != nil {
		return err
	}
	stashes, err := whole.Stashes(ctx)
	if err != nil {
		return err
	}
	for _, stash := range stashes {
		tips = append(tips, stash.ID)
	}
	needed, err := whole.Reachable(ctx, git.Range{Include: slices.Compact(tips)}, true)
	if err != nil {
		return err
	}
	return w.CopyObjects(ctx, st.Vault.ObjectDir(), needed)
}
