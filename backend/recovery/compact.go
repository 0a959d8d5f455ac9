package recovery

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
)

// compact frees the objects that nothing needs, and the unwanted ones in any case. It
// returns the size that is left.
func (u *Upkeep) compact(ctx context.Context, unwanted ...git.Hash) (int64, error) {
	if err := u.mirror.lendObjects(); err != nil {
		return 0, err
	}
	if u.st.Spare().ForWork < 0 {
		if err := u.locked(ctx, func() error { return u.sweep(ctx) }); err != nil {
			return 0, err
		}
	}
	if err := u.repack(ctx, unwanted); err != nil {
		return 0, err
	}
	if err := u.mirror.prune(ctx, unwanted); err != nil {
		return 0, err
	}
	size, err := u.Size(ctx)
	if err != nil {
		return 0, err
	}
	return size, os.WriteFile(u.compactedSizeFile(), strconv.AppendInt(nil, size, 10), 0o600)
}

// repack works beside the vault, and holds up saves only to add what they have come to need.
func (u *Upkeep) repack(ctx context.Context, unwanted []git.Hash) error {
	folders, err := u.st.Repo.ObjectFolders(ctx)
	if err != nil {
		return err
	}
	compaction, err := u.st.Vault.BeginCompaction(ctx, folders)
	if err != nil {
		return err
	}
	defer compaction.Close()

	isKept := map[string]bool{}
	keepTheRest := func() error {
		needed, err := u.neededBy(ctx, func(state stored) bool {
			key := state.Fingerprint()
			isNew := !isKept[key]
			isKept[key] = true
			return isNew || state.entry != nil && len(state.entry.Pushes) > 0
		})
		if err != nil {
			return err
		}
		return compaction.Keep(ctx, without(needed, unwanted))
	}
	if err := keepTheRest(); err != nil {
		return errors.Join(u.checkRepository(ctx), err)
	}
	// This comes second, so the repository was whole when its files were linked.
	if err := u.checkRepository(ctx); err != nil {
		return err
	}
	return u.locked(ctx, func() error {
		if err := keepTheRest(); err != nil {
			return err
		}
		// Without the seal, the next save rechecks its cache even if this process dies now.
		if err := u.st.Vault.Unseal(); err != nil {
			return err
		}
		if err := compaction.Finish(); err != nil {
			return err
		}
		if err := manifest.RecheckStampCaches(ctx, u.st); err != nil {
			return err
		}
		return u.st.Vault.Seal()
	})
}

// checkRepository fails unless the repository has all that its refs reach. That is not
// among what the store needs, so its own copy would go.
func (u *Upkeep) checkRepository(ctx context.Context) error {
	err := u.st.Repo.CheckConnectivity(ctx)
	if errors.Is(err, git.ErrFailed) {
		return ErrDamaged.With().Detailed(fault.From(err).Detail)
	}
	return err
}

// sweep frees what it can without writing, for a disk that is full. The caller holds the
// storage's lock.
func (u *Upkeep) sweep(ctx context.Context) error {
	if err := errors.Join(u.checkRepository(ctx), manifest.RemoveStampCaches(u.st)); err != nil {
		return err
	}
	needed, err := u.neededBy(ctx, anyState)
	if err != nil {
		return err
	}
	loose, err := u.st.Vault.LooseObjects()
	if err != nil {
		return err
	}
	needless, err := u.onlyInStore(ctx, without(loose, needed))
	if err != nil {
		return err
	}
	return errors.Join(u.st.Vault.RemoveLoose(needless), u.mirror.removeLoose(needless))
}

func (u *Upkeep) neededBy(ctx context.Context, isWanted func(stored) bool) ([]git.Hash, error) {
	needs, err := u.needs(isWanted)
	if err != nil {
		return nil, err
	}
	return needs.Objects(ctx, u.st)
}

// onlyInStore leaves out the objects that the repository has, which cost the store nothing.
func (u *Upkeep) onlyInStore(ctx context.Context, ids []git.Hash) ([]git.Hash, error) {
	inRepository, err := u.st.Repo.Sizes(ctx, ids)
	return slices.DeleteFunc(slices.Clone(ids), func(id git.Hash) bool {
		_, isThere := inRepository[id]
		return isThere
	}), err
}

// costs returns the space that each of the objects takes, if only the store has it.
func (u *Upkeep) costs(ctx context.Context, ids []git.Hash) (map[git.Hash]int64, error) {
	own, err := u.onlyInStore(ctx, ids)
	if err != nil {
		return nil, err
	}
	return u.st.Vault.Sizes(ctx, own)
}

func without(ids, others []git.Hash) []git.Hash {
	isOther := make(map[git.Hash]bool, len(others))
	for _, id := range others {
		isOther[id] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id git.Hash) bool { return isOther[id] })
}

func total(sizes map[git.Hash]int64) (sum int64) {
	for _, size := range sizes {
		sum += size
	}
	return sum
}

func (u *Upkeep) compactedSizeFile() string { return filepath.Join(u.st.Vault.Dir(), "compacted-size") }

// compactedSize is the size after the last compacting, or zero if that is not known.
func (u *Upkeep) compactedSize() int64 {
	text, _ := os.ReadFile(u.compactedSizeFile())
	size, _ := strconv.ParseInt(string(text), 10, 64)
	return size
}
