package snapshot

import (
	"context"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Linked is the whole of another worktree, ignored files included.
type Linked struct {
	Path git.Path `json:"path"`
	// Name is that of its git directory.
	Name  git.Path  `json:"name"`
	Head  git.Head  `json:"head"`
	Index IndexFile `json:"index,omitzero"`
	// GitFiles are the pages of a manifest of its git directory.
	GitFiles []git.Hash `json:"gitFiles,omitempty"`
	// Files are the pages of a manifest of its folder. There are none if that was missing.
	Files []git.Hash `json:"files,omitempty"`
}

// GitDir is where the worktree's git directory is, or would be, in a repository.
func (l *Linked) GitDir(repo *git.Repository) string {
	return filepath.Join(repo.CommonDir(), "worktrees", string(l.Name))
}

// findLinked returns nil if there is no worktree at path. It saves nothing, so the
// result has no index and no files.
func findLinked(ctx context.Context, repo *git.Repository, path git.Path) (*Linked, error) {
	if path == "" {
		return nil, nil
	}
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	for _, worktree := range worktrees {
		if worktree.Path == path {
			name := git.Path(filepath.Base(worktree.GitDir))
			return &Linked{Path: path, Name: name, Head: worktree.Head}, nil
		}
	}
	return nil, nil
}

// saveLinked returns nil if the worktree does not exist.
func saveLinked(ctx context.Context, st *storage.Storage, scope LinkedScope) (*Linked, error) {
	linked, err := findLinked(ctx, st.Repo, scope.Path)
	if err != nil || linked == nil {
		return nil, err
	}
	gitDir := linked.GitDir(st.Repo)
	if linked.Index, err = saveIndex(ctx, st, st.Repo.AtGitDir(gitDir)); err != nil {
		return nil, err
	}
	if linked.GitFiles, err = saveFolder(ctx, st, gitDir, []git.Path{"index"}); err != nil {
		return nil, err
	}
	linked.Files, err = saveFolder(ctx, st, string(scope.Path), scope.Unsaved)
	return linked, err
}

// saveFolder returns the pages of a manifest of root.
func saveFolder(ctx context.Context, st *storage.Storage, root string, except []git.Path) ([]git.Hash, error) {
	files, err := manifest.SaveAll(ctx, st, root, except)
	if err != nil {
		return nil, err
	}
	return manifest.Put(ctx, st, files)
}
