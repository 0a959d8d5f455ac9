package recovery

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// observe reads the present state as [Store.load] reads a saved one, but stores
// nothing. Of the worktree it reads the paths of known, and those of scope.
func (s *Store) observe(ctx context.Context, known manifest, scope Scope) (now state, err error) {
	if now.Head, err = s.repo.Head(ctx); err != nil {
		return state{}, err
	}
	if now.Operation, err = s.repo.OperationInProgress(ctx); err != nil {
		return state{}, err
	}
	if now.shared, err = readSharedState(ctx, s.repo, scope); err != nil {
		return state{}, err
	}
	if now.index, err = s.repo.Index(ctx); err != nil {
		return state{}, err
	}
	if now.Linked, err = s.findLinked(ctx, scope.Linked.Path); err != nil {
		return state{}, err
	}
	gitPaths, err := s.operationStatePaths()
	if err != nil {
		return state{}, err
	}
	if now.gitFiles, _, err = s.observeFolder(s.repo.GitDir(), nil, gitPaths); err != nil {
		return state{}, err
	}
	now.files, _, err = s.observeFolder(s.repo.Root(), slices.Collect(maps.Keys(known)), scope.Paths)
	return now, err
}

func (s *Store) observeFolder(root string, paths, deep []git.Path) (manifest, disk.Listing, error) {
	listing, err := disk.Scan(root, paths, deep)
	if err != nil || len(listing) == 0 {
		return manifest{}, listing, err
	}
	files, known := manifestOf(listing), s.readStampCache()
	for path, entry := range listing {
		if entry.Kind != disk.File {
			continue
		}
		blob := known[path].Blob
		if blob == "" || known[path].Stamp != entry.Stamp || root != s.repo.Root() {
			if blob, err = disk.Hash(root, path, s.repo.ObjectFormat()); err != nil {
				return nil, nil, err
			}
		}
		files[path] = File{Kind: disk.File, Perm: entry.Perm, Content: string(blob)}
	}
	return files, listing, nil
}
