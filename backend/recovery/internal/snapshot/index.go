package snapshot

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/git"
	"belay/backend/platform/sharing"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// IndexFile is a saved index, byte for byte. The zero value means that there was none.
type IndexFile struct {
	Blob git.Hash    `json:"blob"`
	Perm fs.FileMode `json:"perm"`
	// Modified is restored too: git distrusts the entries of files that are no
	// older than the index, and a later time would make it miss their edits.
	Modified time.Time `json:"modified"`
}

// unsavedIndex is an index that has been read. Its info is nil if there was none.
type unsavedIndex struct {
	info    fs.FileInfo
	content []byte
}

func readIndex(ctx context.Context, repo *git.Repository) (unsavedIndex, error) {
	info, err := os.Stat(repo.IndexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return unsavedIndex{}, nil
	}
	if err != nil {
		return unsavedIndex{}, err
	}
	content, err := readUnsplitIndex(ctx, repo)
	return unsavedIndex{info: info, content: content}, err
}

func (u unsavedIndex) storedAs(blob git.Hash) IndexFile {
	if u.info == nil {
		return IndexFile{}
	}
	return IndexFile{Blob: blob, Perm: u.info.Mode().Perm(), Modified: u.info.ModTime().UTC()}
}

// saveIndex stores the index of repo, which may be another worktree than that of st.
func saveIndex(ctx context.Context, st *storage.Storage, repo *git.Repository) (IndexFile, error) {
	index, err := readIndex(ctx, repo)
	if err != nil {
		return IndexFile{}, err
	}
	blob, err := st.PutBytes(ctx, index.content)
	return index.storedAs(blob), err
}

// readUnsplitIndex returns an index that stands alone. A split index needs a second
// file, which git deletes once it is unused.
func readUnsplitIndex(ctx context.Context, repo *git.Repository) ([]byte, error) {
	sharedParts, _ := fs.Glob(os.DirFS(repo.GitDir()), "sharedindex.*") // the pattern is well formed
	if len(sharedParts) == 0 {
		return sharing.ReadFile(repo.IndexFile())
	}

	scratch, err := repo.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	if err := scratch.CopyIndex(); err != nil {
		return nil, err
	}
	if err := scratch.Unsplit(ctx); err != nil {
		return nil, err
	}
	return os.ReadFile(scratch.File())
}

// Read returns the entries.
func (f IndexFile) Read(ctx context.Context, st *storage.Storage) (git.Index, error) {
	var index git.Index
	err := f.WithCopy(ctx, st, func(file string) (err error) {
		index, err = st.RepoWithVault().WithIndex(file).Index(ctx)
		return err
	})
	return index, err
}

// WithCopy calls use with the name of a temporary copy.
func (f IndexFile) WithCopy(ctx context.Context, st *storage.Storage, use func(file string) error) error {
	dir, err := st.NewTemporaryFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	file := filepath.Join(dir, "index")
	if err := f.Extract(ctx, st, file); err != nil {
		return err
	}
	return use(file)
}

// Extract writes the index to a new file. If there was no index it writes nothing,
// which git reads as an empty one.
func (f IndexFile) Extract(ctx context.Context, st *storage.Storage, file string) error {
	if f.Blob == "" {
		return nil
	}
	dir, err := os.OpenRoot(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer dir.Close()

	return st.Vault.Read(ctx, []git.Hash{f.Blob}, func(_ int, content io.Reader) error {
		if err := manifest.CreateFile(dir, filepath.Base(file), content, f.Perm); err != nil {
			return err
		}
		return os.Chtimes(file, f.Modified, f.Modified)
	})
}
