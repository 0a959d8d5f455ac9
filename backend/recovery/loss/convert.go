package loss

import (
	"context"
	"os"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// convertedBlobs returns the blob that `git add` would make of each saved path, which
// under autocrlf or a filter is not its raw bytes. It is empty where there was no file.
func convertedBlobs(ctx context.Context, st *storage.Storage, files manifest.Manifest, paths []git.Path) (map[git.Path]git.Hash, error) {
	blobs := make(map[git.Path]git.Hash, len(paths))
	const atOnce = 1000 // which bounds the copies
	for chunk := range slices.Chunk(paths, atOnce) {
		if err := convert(ctx, st, files, chunk, blobs); err != nil {
			return nil, err
		}
	}
	return blobs, nil
}

func convert(ctx context.Context, st *storage.Storage, files manifest.Manifest, paths []git.Path, blobs map[git.Path]git.Hash) error {
	var regular []git.Path
	copies := manifest.Manifest{}
	for _, path := range paths {
		file := files[path]
		blobs[path] = file.Blob(st.Repo.ObjectFormat())
		if file.Kind != disk.File {
			continue
		}
		regular = append(regular, path)
		copies[path] = manifest.File{Kind: disk.File, Perm: 0o600, Content: file.Content}
		for folder := range path.Ancestors() {
			copies[folder] = manifest.File{Kind: disk.Folder, Perm: 0o700}
		}
	}

	// Git converts only files on disk, so the saved ones are written to a temporary worktree.
	dir, err := st.NewTemporaryFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := copyAttributes(st.Repo.Root(), dir, append(copies.Paths(), ".")); err != nil {
		return err
	}
	if err := manifest.WriteAll(ctx, st, dir, copies); err != nil {
		return err
	}
	ids, err := st.Repo.StoredAs(ctx, dir, regular)
	if err != nil {
		return err
	}
	for i, id := range ids {
		blobs[regular[i]] = id
	}
	return nil
}

// copyAttributes gives a temporary worktree the real one's rules for conversion.
func copyAttributes(from, to string, folders []git.Path) error {
	for _, folder := range folders {
		file := folder + "/.gitattributes"
		rules, err := os.ReadFile(disk.Join(from, file))
		if err != nil {
			continue // most folders have none
		}
		if err := os.MkdirAll(disk.Join(to, folder), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(disk.Join(to, file), rules, 0o600); err != nil {
			return err
		}
	}
	return nil
}
