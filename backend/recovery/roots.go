package recovery

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// Roots are the few files that tie a linked worktree to its repository. With them,
// a snapshot can make the worktree again after `rm -rf` or `git worktree remove`.
type Roots struct {
	Path git.Path `json:"path"`
	// Born tells the worktree from an earlier one that had its name.
	Born time.Time `json:"born"`
	// GitFiles and Files are pages, as those of a [Snapshot].
	GitFiles []git.Hash `json:"gitFiles"`
	Files    []git.Hash `json:"files"`
}

func (r *Roots) born() time.Time {
	if r == nil {
		return time.Time{}
	}
	return r.Born
}

var rootFiles = []git.Path{"HEAD", "commondir", "gitdir", "config.worktree", "info", "reftable"}

func (s *Store) saveRoots(ctx context.Context) (*Roots, error) {
	if s.repo.WorktreeID() == "" {
		return nil, nil
	}
	birth, err := os.Stat(filepath.Join(s.repo.GitDir(), "commondir")) // git writes it only once
	if err != nil {
		return nil, err
	}
	save := func(folder string, paths ...git.Path) ([]git.Hash, error) {
		files, err := s.saveFolder(ctx, folder, paths)
		if err == nil && !files[paths[0]].exists() {
			err = git.ErrFolderMissing.With("path", folder) // it is being deleted
		}
		if err != nil {
			return nil, err
		}
		return s.putManifest(ctx, files)
	}
	roots := &Roots{Path: git.Path(s.repo.Root()), Born: birth.ModTime().UTC()}
	if roots.GitFiles, err = save(s.repo.GitDir(), rootFiles...); err != nil {
		return nil, err
	}
	roots.Files, err = save(s.repo.Root(), ".git")
	return roots, err
}

// IsOfVanished reports whether a point is of a worktree whose folder has gone.
func (p Point) IsOfVanished() bool {
	if p.Snapshot.Roots == nil {
		return false
	}
	_, err := os.Lstat(disk.Join(string(p.Snapshot.Roots.Path), ".git"))
	return errors.Is(err, fs.ErrNotExist)
}

// Revive plans making a vanished worktree again, as it was at a point.
func (s *Store) Revive(ctx context.Context, point Point) (*Restoration, error) {
	was, roots := point.Snapshot, point.Snapshot.Roots
	linked := &Linked{
		Path: roots.Path, Name: git.Path(point.Worktree), Head: was.Head, Index: was.Index,
		GitFiles: slices.Concat(was.GitFiles, roots.GitFiles), Files: slices.Concat(was.Files, roots.Files),
	}
	now, err := s.observe(ctx, nil, Scope{Linked: LinkedScope{Path: roots.Path}})
	if err != nil {
		return nil, err
	}
	saved := state{Snapshot: now.Snapshot}
	if saved.shared, err = s.readShared(ctx, was); err != nil {
		return nil, err
	}
	r := s.newRestoration(saved, now)
	r.apart = true
	if now.Linked == nil || now.Linked.Name != linked.Name {
		err = r.planReturn(ctx, linked)
	} else {
		linked.GitFiles = nil // git still has them
		err = cmp.Or(CheckVacant(string(linked.Path)), r.planBranchOf(ctx, linked))
	}
	for _, recreated := range r.Refs {
		r.planConfig([]git.RefName{recreated.Name})
	}
	return r, err
}
