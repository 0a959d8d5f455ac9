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

// LinkedAt returns nil if none of some worktrees is in a folder.
func LinkedAt(all []*Linked, folder git.Path) *Linked {
	for _, linked := range all {
		if linked.Path == folder {
			return linked
		}
	}
	return nil
}

// findLinked lists the worktrees of a scope that exist. It saves nothing, so they have no
// index and no files.
func findLinked(ctx context.Context, repo *git.Repository, scope Scope) (found []*Linked, _ error) {
	if len(scope.Linked) == 0 {
		return nil, nil
	}
	worktrees, err := repo.Worktrees(ctx)
	for _, worktree := range worktrees {
		if scope.HasLinked(worktree.Path) {
			name := git.Path(filepath.Base(worktree.GitDir))
			found = append(found, &Linked{Path: worktree.Path, Name: name, Head: worktree.Head})
		}
	}
	return found, err
}

func saveLinked(ctx context.Context, st *storage.Storage, scope Scope) ([]*Linked, error) {
	found, err := findLinked(ctx, st.Repo, scope)
	if err != nil {
		return nil, err
	}
	for _, wanted := range scope.Linked {
		if linked := LinkedAt(found, wanted.Path); linked != nil {
			if err := linked.save(ctx, st, wanted.Unsaved); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

func (l *Linked) save(ctx context.Context, st *storage.Storage, except []git.Path) (err error) {
	gitDir := l.GitDir(st.Repo)
	if l.Index, err = saveIndex(ctx, st, st.Repo.AtGitDir(gitDir)); err != nil {
		return err
	}
	if l.GitFiles, err = saveFolder(ctx, st, gitDir, []git.Path{"index"}); err != nil {
		return err
	}
	l.Files, err = saveFolder(ctx, st, string(l.Path), except)
	return err
}

// saveFolder returns the pages of a manifest of root.
func saveFolder(ctx context.Context, st *storage.Storage, root string, except []git.Path) ([]git.Hash, error) {
	files, err := manifest.SaveAll(ctx, st, root, except)
	if err != nil {
		return nil, err
	}
	return manifest.Put(ctx, st, files)
}
