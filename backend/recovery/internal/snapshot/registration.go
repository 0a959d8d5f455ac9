package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Registration is the few files that tie a linked worktree to its repository. With them,
// a snapshot can make the worktree again after `rm -rf` or `git worktree remove`.
type Registration struct {
	// Path is the worktree's folder.
	Path git.Path `json:"path"`
	// Created tells the worktree from an earlier one that had its name.
	Created time.Time `json:"born"`
	// GitFiles are the pages of a manifest of those files in its git directory.
	GitFiles []git.Hash `json:"gitFiles"`
	// Files are the pages of a manifest of the .git file in its folder.
	Files []git.Hash `json:"files"`
}

func (r *Registration) created() time.Time {
	if r == nil {
		return time.Time{}
	}
	return r.Created
}

// AreOfOneWorktree is false for two snapshots that were saved under one worktree's name,
// if that worktree was removed and made again between them.
func AreOfOneWorktree(a, b Snapshot) bool {
	return a.Registration.created().Equal(b.Registration.created())
}

// saveRegistration returns nil for the main worktree.
func saveRegistration(ctx context.Context, st *storage.Storage) (*Registration, error) {
	repo := st.Repo
	if repo.WorktreeID() == "" {
		return nil, nil
	}
	commonDir, err := os.Stat(filepath.Join(repo.GitDir(), "commondir")) // git writes it only once
	if err != nil {
		return nil, err
	}

	gitFiles, err := saveIfPresent(ctx, st, repo.GitDir(), "HEAD", "commondir", "gitdir", "config.worktree", "info", "reftable")
	if err != nil {
		return nil, err
	}
	files, err := saveIfPresent(ctx, st, repo.Root(), ".git")
	if err != nil {
		return nil, err
	}
	return &Registration{
		Path:     git.Path(repo.Root()),
		Created:  commonDir.ModTime().UTC(),
		GitFiles: gitFiles,
		Files:    files,
	}, nil
}

// saveIfPresent returns the pages of a manifest of some paths. It fails without the
// required one, since the folder is then being deleted.
func saveIfPresent(ctx context.Context, st *storage.Storage, folder string, required git.Path, others ...git.Path) ([]git.Hash, error) {
	files, err := manifest.SavePaths(ctx, st, folder, append([]git.Path{required}, others...))
	if err != nil {
		return nil, err
	}
	if !files[required].Exists() {
		return nil, git.ErrFolderMissing.With("path", folder)
	}
	return manifest.Put(ctx, st, files)
}
