package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
)

// Reasons not to save a patch.
const (
	ErrFileExists   fault.Code = "file_exists"
	ErrCannotSave   fault.Code = "cannot_save"
	ErrPatchOfMerge fault.Code = "patch_of_merge"
)

// SavePatch writes commits to a new file, in the given order. It changes nothing that exists.
func (w *Workspace) SavePatch(ctx context.Context, ids []git.Hash, typed string) (git.Path, error) {
	path, err := disk.TypedPath(typed)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		return "", ErrNotAbsolute.With("path", typed)
	}
	commits, err := w.Repo.Commits(ctx, ids...)
	if err != nil {
		return "", err
	}
	for _, each := range commits {
		if len(each.Parents) > 1 {
			return "", ErrPatchOfMerge.With("subject", each.Subject)
		}
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return "", ErrFileExists.With("path", path)
	}
	if err != nil {
		return "", ErrCannotSave.With("path", path).Detailed(err.Error())
	}
	if err := errors.Join(w.Repo.WriteMailbox(ctx, file, ids), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return git.Path(path), nil
}
