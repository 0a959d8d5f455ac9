package manifest

import (
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/storage"
)

// Observe returns the manifest that saving would, but stores nothing. It has paths of
// root, and with each of deep, all that is inside it.
func Observe(st *storage.Storage, root string, paths, deep []git.Path) (Manifest, error) {
	listing, err := disk.Scan(root, paths, deep)
	if err != nil {
		return nil, err
	}
	return hashListing(st, root, listing)
}

func hashListing(st *storage.Storage, root string, listing disk.Listing) (Manifest, error) {
	var stamps stampCache
	if len(listing) > 0 && root == st.Repo.Root() {
		stamps = readStampCache(stampCacheFile(st))
	}

	files := fromListing(listing)
	for path, entry := range listing {
		if entry.Kind != disk.File {
			continue
		}
		blob := stamps.lookUp(path, entry.Stamp).Blob
		if blob == "" {
			var err error
			if blob, err = disk.Hash(root, path, st.Repo.ObjectFormat()); err != nil {
				return nil, err
			}
		}
		files[path] = regularFile(entry.Perm, blob)
	}
	return files, nil
}
