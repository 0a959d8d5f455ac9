package vault

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
)

// objectFile is one of the files in a vault's object folder.
type objectFile struct {
	// name is as seen from that folder.
	name string
	fs.FileInfo
}

// id is empty unless the file is a loose object.
func (f objectFile) id() git.Hash {
	folder := filepath.Dir(f.name)
	if !looseFolder.MatchString(folder) || !looseObject.MatchString(f.Name()) {
		return ""
	}
	return git.Hash(folder + f.Name())
}

// isPack is true of a pack's index too.
func (f objectFile) isPack() bool {
	return strings.HasPrefix(f.Name(), "pack-") && slices.Contains([]string{".pack", ".idx"}, filepath.Ext(f.name))
}

// isLinkedIn reports whether one of the object folders has this very file.
func (f objectFile) isLinkedIn(folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		other, err := os.Lstat(filepath.Join(folder, f.name))
		return err == nil && os.SameFile(f.FileInfo, other)
	})
}

// isNamedIn reports whether one of the object folders has this file, or a copy of it.
func (f objectFile) isNamedIn(folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, err := os.Lstat(filepath.Join(folder, f.name))
		return err == nil
	})
}

// list returns the files in order of name, and so an index before its pack, and the folders.
func (v *Vault) list() (files, folders []objectFile, _ error) {
	err := fs.WalkDir(os.DirFS(v.ObjectDir()), ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = os.Lstat(filepath.Join(v.ObjectDir(), name))
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil // it was removed meanwhile
		case err != nil:
			return err
		case entry.IsDir():
			folders = append(folders, objectFile{filepath.FromSlash(name), info})
		default:
			files = append(files, objectFile{filepath.FromSlash(name), info})
		}
		return nil
	})
	return files, folders, err
}

// Usage is the space that a vault takes, in bytes.
type Usage struct {
	// Own are the files that the object folders do not have.
	Own int64
	// Copied are those that they have too, where no hard link could be made.
	Copied int64
	// Linked are those that they share with it, which cost nothing.
	Linked int64
}

// Usage compares the vault with the object folders that it holds.
func (v *Vault) Usage(folders []string) (usage Usage, _ error) {
	files, _, err := v.list()
	for _, file := range files {
		switch {
		case file.isLinkedIn(folders):
			usage.Linked += file.Size()
		case file.isNamedIn(folders):
			usage.Copied += file.Size()
		default:
			usage.Own += file.Size()
		}
	}
	return usage, err
}

// Total is the size of all the files.
func (u Usage) Total() int64 { return u.Own + u.Copied + u.Linked }
