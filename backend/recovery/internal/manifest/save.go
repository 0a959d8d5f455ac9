package manifest

import (
	"context"
	"io"
	"maps"

	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/storage"
)

// SavePaths stores the given paths of root, with all that is inside them.
func SavePaths(ctx context.Context, st *storage.Storage, root string, paths []git.Path) (Manifest, error) {
	listing, err := disk.Scan(root, nil, paths)
	if err != nil {
		return nil, err
	}
	files := fromListing(listing)
	return files, saveContent(ctx, st, root, files)
}

// SaveSmall is [SavePaths] for files that are worth having, but not worth failing for. It
// leaves out those that are large, cannot be read, or are not wanted.
func SaveSmall(ctx context.Context, st *storage.Storage, root string, paths []git.Path, isWanted func(git.Path) bool) (Manifest, error) {
	listing, err := disk.Scan(root, nil, paths)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(listing, func(path git.Path, entry disk.Entry) bool {
		return !isWanted(path) || entry.Stamp.Size > largeFile || entry.Kind == disk.File && !isReadable(root, path)
	})
	files := fromListing(listing)
	return files, saveContent(ctx, st, root, files)
}

func isReadable(root string, path git.Path) bool {
	file, _, err := disk.Open(root, path)
	return err == nil && file.Close() == nil
}

// SaveAll stores all that is under root, except some paths.
func SaveAll(ctx context.Context, st *storage.Storage, root string, except []git.Path) (Manifest, error) {
	listing, err := disk.ScanAll(root, git.NewPathSet(except))
	if err != nil {
		return nil, err
	}
	files := fromListing(listing)
	return files, saveContent(ctx, st, root, files)
}

// saveContent stores each regular file that has no content yet, and fills in its id.
func saveContent(ctx context.Context, st *storage.Storage, root string, files Manifest) error {
	var paths []git.Path
	var sources []vault.Source
	for path, file := range files {
		if file.Kind == disk.File && file.Content == "" {
			paths = append(paths, path)
			sources = append(sources, func() (io.ReadCloser, int64, error) { return disk.Open(root, path) })
		}
	}
	ids, err := st.Vault.Put(ctx, sources)
	if err != nil {
		return err
	}
	for i, path := range paths {
		files[path] = regularFile(files[path].Perm, ids[i])
	}
	return nil
}
