package mirror

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/internal/storage"
)

func newID() string { return strings.ToLower(rand.Text())[:26] }

// Claim returns a repository's own second home, locked, and makes it if need be. The caller
// keeps others from claiming one for the same repository meanwhile.
func (ps Projects) Claim(ctx context.Context, repo *git.Repository) (_ Project, unlock func(), _ error) {
	id := readID(repo.CommonDir())
	project, err := ps.Read(id)
	isNew := true
	switch {
	case errors.Is(err, fs.ErrNotExist) && id != "":
		// It keeps its id, by which another of the user's folders may know it.
		project = Project{dir: filepath.Join(string(ps), id)}
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, storage.ErrUnreadable), err == nil && !project.IsOwnedBy(repo):
		project = Project{dir: filepath.Join(string(ps), newID())}
	case err != nil:
		return Project{}, nil, err
	default:
		isNew = false
	}
	if unlock, err = ps.Lock(ctx, project.ID()); err != nil {
		return Project{}, nil, err
	}
	if isNew {
		err = project.create(ctx, repo)
	}
	if err == nil {
		err = project.moveTo(repo)
	}
	if err != nil {
		unlock()
		return Project{}, nil, err
	}
	return project, unlock, nil
}

// IsOwnedBy is false for a repository that merely has the project's id. That is a copy
// beside the original, or one that has lost points, which must not leave here too.
func (p Project) IsOwnedBy(repo *git.Repository) bool {
	if !p.IsMissing() && !disk.IsSame(string(p.CommonDir), repo.CommonDir()) {
		return false
	}
	_, err := os.Stat(filepath.Join(storage.Dir(repo), "points", p.newestPoint()))
	return err == nil
}

func (p Project) create(ctx context.Context, repo *git.Repository) error {
	if err := alter.MakeFolder(p.dir); err != nil {
		return err
	}
	if err := write.InitEmpty(ctx, p.dir, write.Formats{Objects: repo.ObjectFormat()}); err != nil {
		return err
	}
	if err := alter.MakeFolder(p.StoreDir()); err != nil {
		return err
	}
	return p.GiveID(repo.CommonDir())
}

// GiveID makes a repository this project.
func (p Project) GiveID(commonDir string) error {
	return alter.WriteFile(idFile(commonDir), []byte(p.ID()+"\n"), 0o600)
}

// moveTo notes where the project is now.
func (p *Project) moveTo(repo *git.Repository) error {
	commonDir := git.Path(repo.CommonDir())
	path := commonDir
	switch {
	case repo.WorktreeID() == "":
		path = git.Path(repo.Root())
	case repo.MainFolder() != "":
		path = repo.MainFolder()
	case p.CommonDir == commonDir:
		path = p.Path // only its main worktree knows better
	}
	if p.Path == path && p.CommonDir == commonDir && p.Deletion == nil {
		return nil
	}
	p.Path = path
	p.CommonDir = commonDir
	p.HasReftable = repo.HasReftable()
	p.Deletion = nil
	return p.Write()
}
