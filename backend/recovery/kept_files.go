package recovery

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// keptNowhere keeps the paths whose saved content was uncommitted, and that no
// commit or stash has taken since. It looks at the refs as they are now, because
// `git stash` may have finished while the files were being read.
func (s *Store) keptNowhere(ctx context.Context, before Point, files manifest, paths []git.Path, now ...Snapshot) ([]git.Path, error) {
	drop := func(isKept func(git.Path) bool) { paths = slices.DeleteFunc(slices.Clone(paths), isKept) }
	dropVersionsIn := func(trees []string, idOf func(git.Path) git.Hash) error {
		if len(paths) == 0 {
			return nil
		}
		versions, err := s.Repository().VersionsOf(ctx, paths, trees...)
		drop(func(path git.Path) bool { return versions[git.Version{Path: path, ID: idOf(path)}] })
		return err
	}
	committed := []string{string(cmp.Or(before.Snapshot.Head.Commit, s.repo.ObjectFormat().EmptyTree()))}
	rawID := func(path git.Path) git.Hash { return files[path].blob(s.repo.ObjectFormat()) }
	if err := dropVersionsIn(committed, rawID); err != nil || len(paths) == 0 {
		return nil, err
	}

	p, err := s.readPresent(ctx)
	if err != nil {
		return nil, err
	}
	taken, err := p.takenSince(ctx, before)
	if drop(func(path git.Path) bool { return taken[path] }); err != nil || len(paths) == 0 {
		return nil, err
	}
	keepers, err := p.keepers(ctx, len(paths), append(now, before.Snapshot))
	if err != nil {
		return nil, err
	}
	stored, err := s.storedAs(ctx, files, paths)
	if err != nil {
		return nil, err
	}
	err = dropVersionsIn(slices.Concat(committed, keepers), func(path git.Path) git.Hash { return cmp.Or(stored[path], rawID(path)) })
	return paths, err
}

// keepers names the trees in which git may still offer a file: the index, the
// stashes, what an operation in progress holds, and the branches.
func (p present) keepers(ctx context.Context, files int, snapshots []Snapshot) ([]string, error) {
	held, err := p.heldByOperations(ctx, snapshots)
	trees := []string{""}
	for _, stash := range p.stashes {
		trees = append(trees, string(stash.ID), string(stash.ID)+"^3") // the third parent has its untracked files
	}
	for _, id := range slices.Concat(held, p.refs.Tips(func(name git.RefName) bool { return name.Kind() == git.Branch })) {
		trees = append(trees, string(id))
	}
	const maxLookups = 50_000
	return trees[:min(len(trees), 1+maxLookups/files)], err
}

// heldByOperations lists the objects that git's record of an operation in progress names.
// The record is in files, and with reftable partly in refs.
func (s *Store) heldByOperations(ctx context.Context, snapshots []Snapshot) ([]git.Hash, error) {
	var ids, texts []git.Hash
	for _, snapshot := range snapshots {
		if snapshot.Operation == "" {
			continue
		}
		records, err := s.readManifest(ctx, snapshot.GitFiles)
		if err != nil {
			return nil, err
		}
		texts = append(texts, records.blobs()...)
		shared, err := s.readShared(ctx, snapshot)
		if err != nil {
			return nil, err
		}
		for name, id := range shared.Refs {
			if name.Kind() == "" {
				ids = append(ids, id)
			}
		}
	}
	return s.namedIn(ctx, ids, texts)
}

// storedAs returns what git would make of each saved file, which under autocrlf or
// a filter is not its raw bytes.
func (s *Store) storedAs(ctx context.Context, files manifest, paths []git.Path) (map[git.Path]git.Hash, error) {
	dir, err := os.MkdirTemp("", "belay-saved-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	plain := slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return files[path].Kind != disk.File })
	copies := manifest{}
	for _, path := range plain {
		copies[path] = File{Kind: disk.File, Perm: 0o600, Content: files[path].Content}
		for folder := range path.Ancestors() {
			copies[folder] = File{Kind: disk.Folder, Perm: 0o700}
		}
	}
	if err := copyAttributes(s.repo.Root(), dir, append(union(copies, nil), ".")); err != nil {
		return nil, err
	}
	if err := s.writeAll(ctx, dir, copies); err != nil {
		return nil, err
	}
	ids, err := s.repo.StoredAs(ctx, dir, plain)
	stored := map[git.Path]git.Hash{}
	for i, id := range ids {
		stored[plain[i]] = id
	}
	return stored, err
}

// copyAttributes gives a stand-in worktree the real one's rules for conversion.
func copyAttributes(from, to string, folders []git.Path) error {
	for _, folder := range folders {
		file := folder + "/.gitattributes"
		rules, err := os.ReadFile(disk.Join(from, file))
		if err != nil {
			continue // most folders have none
		}
		if err := errors.Join(os.MkdirAll(disk.Join(to, folder), 0o700), os.WriteFile(disk.Join(to, file), rules, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
