package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// OwnSize returns the bytes of the files that the vault does not share with the
// given object folders. Only those cost any space.
func (v *Vault) OwnSize(folders []string) (size int64, err error) {
	err = v.eachFile(func(name string, entry fs.DirEntry) error {
		isShared := slices.ContainsFunc(folders, func(folder string) bool {
			_, err := os.Lstat(filepath.Join(folder, name))
			return err == nil
		})
		if isShared {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size, err
}

// Compact leaves the vault with links to the files now in the object folders,
// and one pack of the needed objects that those lack. So it lets go of the packs
// that git has replaced. It removes nothing until the new files are in place.
func (v *Vault) Compact(ctx context.Context, folders []string, needed []git.Hash) error {
	next := At(v.dir+".next", v.format)
	if err := os.RemoveAll(next.dir); err != nil {
		return err
	}
	if err := next.Create(ctx); err != nil {
		return err
	}
	defer os.RemoveAll(next.dir)

	if err := next.Hold(folders); err != nil {
		return err
	}
	if err := v.packInto(ctx, next, needed); err != nil {
		return err
	}
	if err := v.Hold([]string{next.ObjectDir()}); err != nil {
		return err
	}
	return v.removeFilesNotIn(next)
}

// packInto gives next one pack of the needed objects that it lacks.
func (v *Vault) packInto(ctx context.Context, next *Vault, needed []git.Hash) error {
	missing, err := next.missing(ctx, needed)
	if err != nil || len(missing) == 0 {
		return err
	}
	ids := make([]git.Hash, len(missing))
	for i, position := range missing {
		ids[i] = needed[position]
	}
	_, err = v.git.Run(ctx, run.Command{
		Name:     "pack-objects",
		Config:   []string{"core.fsync=all", "pack.writeReverseIndex=false"},
		Flags:    []string{"--quiet", "--delta-base-offset"},
		Stdin:    run.Records(ids, '\n'),
		Operands: []string{filepath.Join(next.ObjectDir(), "pack", "pack")},
	})
	return err
}

// removeFilesNotIn goes on past a file that it cannot remove.
func (v *Vault) removeFilesNotIn(next *Vault) error {
	var unwanted []string
	err := v.eachFile(func(name string, _ fs.DirEntry) error {
		_, err := os.Lstat(filepath.Join(next.ObjectDir(), name))
		if errors.Is(err, fs.ErrNotExist) {
			unwanted = append(unwanted, name)
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}

	// In order of name, an index goes before its pack.
	slices.Sort(unwanted)
	var failures []error
	for _, name := range unwanted {
		if err := alter.Remove(filepath.Join(v.ObjectDir(), name)); err != nil {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func (v *Vault) eachFile(visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(os.DirFS(v.ObjectDir()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || entry.IsDir():
			return err
		}
		return visit(filepath.FromSlash(name), entry)
	})
}
