package loss

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// theIndex stands for the index among the names of trees.
const theIndex = ""

// keptNowhere returns those of paths whose content in a baseline was uncommitted, and
// that no commit or stash has taken since. The cheap tests come first, and most paths
// never reach the others.
//
// It looks at the refs as they are now, and not as a later snapshot has them, because
// `git stash` may have finished while the files were being read.
func keptNowhere(ctx context.Context, st *storage.Storage, before Baseline, files manifest.Manifest, paths []git.Path, later ...snapshot.Snapshot) ([]git.Path, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	format := st.Repo.ObjectFormat()
	head := string(cmp.Or(before.Snapshot.Head.Commit, format.EmptyTree()))
	paths, err := notInTrees(ctx, st, paths, []string{head}, func(path git.Path) git.Hash { return files[path].Blob(format) })
	if err != nil || len(paths) == 0 {
		return nil, err
	}

	now, err := readRefState(ctx, st)
	if err != nil {
		return nil, err
	}
	isTaken, err := now.pathsTakenSince(ctx, before)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path git.Path) bool { return isTaken[path] })
	if len(paths) == 0 {
		return nil, nil
	}

	held, err := heldByOperations(ctx, st, append(later, before.Snapshot))
	if err != nil {
		return nil, err
	}
	converted, err := convertedBlobs(ctx, st, files, paths)
	if err != nil {
		return nil, err
	}
	trees := append([]string{head}, now.treesThatKeepFiles(held, len(paths))...)
	return notInTrees(ctx, st, paths, trees, func(path git.Path) git.Hash { return converted[path] })
}

// notInTrees returns the paths at which no tree has the blob that blobOf gives.
func notInTrees(ctx context.Context, st *storage.Storage, paths []git.Path, trees []string, blobOf func(git.Path) git.Hash) ([]git.Path, error) {
	isThere, err := st.RepoWithVault().VersionsOf(ctx, paths, trees...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool {
		return isThere[git.Version{Path: path, ID: blobOf(path)}]
	}), nil
}

// treesThatKeepFiles names the places where git may still offer a file: the index, the
// stashes, what an operation in progress holds, and the branches. Each is searched for
// each file, so the more files there are, the fewer it names.
func (r refState) treesThatKeepFiles(held []git.Hash, files int) []string {
	trees := []string{theIndex}
	for _, stash := range r.stashes {
		trees = append(trees, treesOf(stash)...)
	}
	branches := r.refs.Tips(func(name git.RefName) bool { return name.Kind() == git.Branch })
	for _, id := range slices.Concat(held, branches) {
		trees = append(trees, string(id))
	}
	const maxLookups = 50_000
	return trees[:min(len(trees), 1+maxLookups/files)]
}

// heldByOperations lists the objects that git's record of an operation in progress names.
// The record is in files, and with reftable partly in refs.
func heldByOperations(ctx context.Context, st *storage.Storage, snapshots []snapshot.Snapshot) ([]git.Hash, error) {
	var mentions snapshot.Mentions
	for _, saved := range snapshots {
		if saved.Operation == "" {
			continue
		}
		gitFiles, err := manifest.Read(ctx, st, saved.GitFiles)
		if err != nil {
			return nil, err
		}
		mentions.Blobs = append(mentions.Blobs, gitFiles.Blobs()...)

		shared, err := snapshot.ReadShared(ctx, st, saved)
		if err != nil {
			return nil, err
		}
		for name, id := range shared.Refs {
			if snapshot.IsPseudoRef(name) {
				mentions.IDs = append(mentions.IDs, id)
			}
		}
	}
	return mentions.Objects(ctx, st)
}
