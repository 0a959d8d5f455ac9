package snapshot

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/storage"
)

// Shared is what git keeps outside the index and plain files. All worktrees share it,
// but for the pseudo-refs.
type Shared struct {
	// Refs holds local branches and tags, and the worktree's own refs that are no plain
	// files. It holds a remote branch only if the operation may remove it.
	Refs git.Map[git.RefName, git.Hash] `json:"refs"`
	// Stashes has the newest first.
	Stashes []git.Stash `json:"stashes,omitempty"`
	// Configs holds each branch's and each remote's section of the config.
	Configs git.Map[git.RefName, git.Config] `json:"branches,omitempty"`
	// Excludes is the file info/exclude. It is never restored, and only tells what
	// was ignored.
	Excludes []byte `json:"excludes,omitempty"`
}

// ReadShared reads only that part of a snapshot.
func ReadShared(ctx context.Context, st *storage.Storage, snapshot Snapshot) (Shared, error) {
	var shared Shared
	err := st.Vault.Read(ctx, []git.Hash{snapshot.Shared}, func(_ int, content io.Reader) error {
		return json.NewDecoder(content).Decode(&shared)
	})
	return shared, err
}

func observeShared(ctx context.Context, repo *git.Repository, scope Scope) (Shared, error) {
	refs, err := repo.RefIDs(ctx)
	if err != nil {
		return Shared{}, err
	}
	return sharedWith(ctx, repo, refs, scope)
}

// sharedWith takes refs that have just been read.
func sharedWith(ctx context.Context, repo *git.Repository, all map[git.RefName]git.Hash, scope Scope) (Shared, error) {
	refs := maps.Clone(all)
	maps.DeleteFunc(refs, func(name git.RefName, _ git.Hash) bool {
		return name.Kind() == "" || name.Kind() == git.RemoteBranch && !slices.Contains(scope.Refs, name)
	})
	pseudoRefs, err := repo.PseudoRefs(ctx)
	if err != nil {
		return Shared{}, err
	}
	maps.Copy(refs, pseudoRefs)

	shared := Shared{Refs: refs, Excludes: repo.Excludes()}
	if shared.Stashes, err = repo.Stashes(ctx); err != nil {
		return Shared{}, err
	}
	shared.Configs, err = repo.BranchConfig(ctx)
	return shared, err
}

// RefDifferences lists, in order, the refs that differ or that only one side has.
func (s Shared) RefDifferences(other Shared) []git.RefName {
	return slices.DeleteFunc(namesIn(s.Refs, other.Refs), func(name git.RefName) bool {
		return s.Refs[name] == other.Refs[name]
	})
}

// ConfigDifferences lists, in order, the branches and remotes whose config differs.
func (s Shared) ConfigDifferences(other Shared) []git.RefName {
	return slices.DeleteFunc(namesIn(s.Configs, other.Configs), func(name git.RefName) bool {
		return slices.Equal(s.Configs[name], other.Configs[name])
	})
}

func namesIn[V any](a, b map[git.RefName]V) []git.RefName {
	return sortedUnion(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
}

// IsPseudoRef matches a ref such as MERGE_HEAD, which belongs to one worktree.
func IsPseudoRef(name git.RefName) bool { return name.Kind() == "" }

// StashesNotIn returns the stashes of list that other does not have.
func StashesNotIn(list, other []git.Stash) []git.Stash {
	return slices.DeleteFunc(slices.Clone(list), func(stash git.Stash) bool { return slices.Contains(other, stash) })
}
