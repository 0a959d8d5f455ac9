package recovery

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// PendingFile keeps a worktree's [Pending], and the content of the files that are set aside.
type PendingFile struct{ st *storage.Storage }

func (f *PendingFile) path() string { return filepath.Join(f.st.Repo.GitDir(), snapshot.PendingFile) }

// Read returns the worktree's record, which is empty if there is none.
func (f *PendingFile) Read() (Pending, error) {
	pending, err := storage.ReadRecord[Pending](f.path(), pendingVersion)
	if errors.Is(err, fs.ErrNotExist) {
		return Pending{}, nil
	}
	return pending, err
}

// Write replaces the worktree's record. The caller holds the queue.
func (f *PendingFile) Write(pending Pending) error {
	if pending.isEmpty() {
		return alter.Remove(f.path())
	}
	pending.Version = pendingVersion
	return storage.WriteRecord(f.path(), pending)
}

// SetAside saves the files of work.Index and records them as set aside, after
// which they may be replaced. The folder objects holds the bundle.
func (f *PendingFile) SetAside(ctx context.Context, work SetAside, objects string) error {
	unlock, err := f.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	files, err := manifest.SavePaths(ctx, f.st, f.st.Repo.Root(), work.Index.Paths())
	if err != nil {
		return err
	}
	work.Files = make(map[git.Path]setAsideFile, len(files))
	for path, file := range files {
		work.Files[path] = setAsideFile{Kind: file.Kind, Perm: file.Perm, Content: git.RawText(file.Content)}
	}
	if err := f.st.Vault.Hold([]string{objects}); err != nil {
		return err
	}

	pending, err := f.Read()
	if err != nil {
		return err
	}
	pending.SetAside = append(pending.SetAside, work)
	return f.Write(pending)
}

// PutBack writes some files of set-aside work byte for byte, and its empty folders. The
// work stays in the record.
func (f *PendingFile) PutBack(ctx context.Context, work SetAside, paths []git.Path) error {
	saved := make(manifest.Manifest, len(work.Files))
	for path, file := range work.Files {
		saved[path] = manifest.File{Kind: file.Kind, Perm: file.Perm, Content: string(file.Content)}
	}
	root := f.st.Repo.Root()
	changes, err := manifest.Plan(f.st, root, saved, paths)
	if err != nil {
		return err
	}
	if err := manifest.Apply(ctx, f.st, root, changes); err != nil {
		return err
	}
	return makeEmptyFolders(root, saved)
}

// makeEmptyFolders makes the folders again whose last file the user had deleted.
func makeEmptyFolders(dir string, saved manifest.Manifest) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	isFilled := git.PathSet{}
	for path := range saved {
		for folder := range path.Ancestors() {
			isFilled[folder] = true
		}
	}
	for path, file := range saved {
		if file.Kind == disk.Folder && !isFilled[path] {
			_ = root.MkdirAll(filepath.FromSlash(string(path)), file.Perm) // a file may have taken its place
		}
	}
	return nil
}

// setAsideVersions has each path that is set aside, with its saved content.
func (f *PendingFile) setAsideVersions() (map[git.Version]bool, error) {
	pending, err := f.Read()
	if err != nil {
		return nil, err
	}
	versions := map[git.Version]bool{}
	for _, work := range pending.SetAside {
		for path := range work.Index {
			versions[git.Version{Path: path, ID: git.Hash(work.Files[path].Content)}] = true
		}
	}
	return versions, nil
}
