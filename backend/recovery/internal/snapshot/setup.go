package snapshot

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"strings"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Setup is what no restore touches, but a repository that is made again must have. It is
// zero in a snapshot of an earlier format.
type Setup struct {
	// Files are the pages of a manifest of the config, the hooks and their like.
	Files []git.Hash `json:"files,omitempty"`
	// Layout is a blob that holds a [Layout] as JSON.
	Layout git.Hash `json:"layout"`
}

// Layout is the refs and worktrees that the rest of a snapshot does not tell of.
type Layout struct {
	// Refs are all but the branches, the tags and the stash.
	Refs git.RefTable `json:"refs"`
	// Worktrees are those whose folder exists. A repository with only one lists none.
	Worktrees []Worktree `json:"worktrees,omitempty"`
}

// Worktree is one of a repository's.
type Worktree struct {
	// ID is empty for the main one.
	ID   git.Path `json:"id"`
	Path git.Path `json:"path"`
	Head git.Head `json:"head"`
}

// ReadLayout reads only that part of a snapshot.
func ReadLayout(ctx context.Context, st *storage.Storage, snapshot Snapshot) (layout Layout, _ error) {
	if snapshot.Setup.Layout == "" {
		return Layout{}, nil
	}
	err := st.Vault.Read(ctx, []git.Hash{snapshot.Setup.Layout}, func(_ int, content io.Reader) error {
		return json.NewDecoder(content).Decode(&layout)
	})
	return layout, err
}

func observeLayout(ctx context.Context, repo *git.Repository, all git.RefTable) (Layout, error) {
	layout := Layout{Refs: git.RefTable{IDs: maps.Clone(all.IDs), Symbolic: all.Symbolic}}
	maps.DeleteFunc(layout.Refs.IDs, func(name git.RefName, _ git.Hash) bool {
		isOfOneWorktree := strings.HasPrefix(string(name), "refs/bisect/") || strings.HasPrefix(string(name), "refs/rewritten/")
		return name.Kind() == git.Branch || name.Kind() == git.Tag || name == "refs/stash" || isOfOneWorktree
	})
	if len(repo.LinkedIDs()) == 0 {
		return layout, nil
	}
	worktrees, err := repo.Worktrees(ctx)
	for _, worktree := range worktrees {
		if !worktree.Missing {
			layout.Worktrees = append(layout.Worktrees, Worktree{ID: git.Path(worktree.ID()), Path: worktree.Path, Head: worktree.Head})
		}
	}
	return layout, err
}

// saveSetupFiles leaves out the samples that git puts among the hooks.
func saveSetupFiles(ctx context.Context, st *storage.Storage) (manifest.Manifest, error) {
	paths := []git.Path{
		"config", "config.worktree", "description", "shallow", "hooks",
		"info/exclude", "info/attributes", "info/sparse-checkout",
	}
	for _, id := range st.Repo.LinkedIDs() {
		gitDir := git.Path("worktrees/" + id)
		paths = append(paths, gitDir+"/locked", gitDir+"/config.worktree", gitDir+"/info/sparse-checkout")
	}
	isWanted := func(path git.Path) bool { return !strings.HasSuffix(string(path), ".sample") }
	return manifest.SaveSmall(ctx, st, st.Repo.CommonDir(), paths, isWanted)
}
